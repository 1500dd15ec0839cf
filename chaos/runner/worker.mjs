// A worker process. It records the start and the end of each run, and prints a dot whenever one starts.
import { setTimeout as sleep } from "node:timers/promises";
import { registerWorker } from "@iii-ts/sdk";
import { appenderTo } from "../history/append.mjs";

const { file, worker, engine, url, retries } = JSON.parse(process.argv[2]);
const record = appenderTo(file);
const iii = registerWorker(url, { workerName: worker, reconnectionConfig: { maxDelayMs: 200 } });
let connections = 0;
iii.on("disconnected", () => connections++);

async function callUntilAcknowledged(function_id, payload, signal) {
  for (;;) {
    try {
      return await iii.trigger({ function_id, payload });
    } catch {
      await sleep(100, undefined, { signal });
    }
  }
}

function applyEffect({ id, group }, jobId, signal) {
  const write = {
    type: "update",
    scope: "effects",
    key: group,
    ops: [{ type: "append", path: "ids", value: `${id} ` }],
  };
  return callUntilAcknowledged("state::transaction", { idempotency_key: jobId, writes: [write] }, signal);
}

function serve(handler, trigger) {
  const function_id = `chaos::${handler}`;
  iii.registerFunction(function_id, async (payload, { job_id: jobId, attempt }, { signal }) => {
    const task = handler === "event" ? payload.new_value : payload;
    const connection = `${process.pid}.${connections}`;
    const run = { id: task.id, handler, jobId, attempt, worker, engine, connection, replaced: payload.old_value?.id };
    record({ type: "started", ...run });
    process.stdout.write(".");
    await sleep(task.workMs);
    if (attempt <= task.fails) {
      record({ type: "failed", ...run });
      throw new Error("This attempt is meant to fail.");
    }
    if (handler === "job") await applyEffect(task, jobId, signal);
    record({ type: "succeeded", ...run });
  });
  if (trigger) iii.registerTrigger({ ...trigger, function_id });
}

const subscriber = (topic, type) => ({
  type: "durable:subscriber",
  config: { topic, queue_config: { ...retries, type } },
});

serve("event", { type: "state", config: { scope: "registers", queue_config: retries } });
serve("feed", subscriber("news", "fifo"));
serve("fanout", subscriber("news"));
serve("notice", subscriber("notices"));
for (const handler of ["fifo", "job", "transfer"]) serve(handler);

process.once("SIGTERM", () => iii.shutdown());
// A publish waits for the registrations before it.
await callUntilAcknowledged("iii::durable::publish", { topic: "unheard", data: worker });
console.log("Ready");
