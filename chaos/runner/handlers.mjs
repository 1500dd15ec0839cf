import { setTimeout as sleep } from "node:timers/promises";
import { NoRetryError } from "@iii-ts/sdk";

export async function callUntilAcknowledged(iii, function_id, payload, signal) {
  for (;;) {
    try {
      return await iii.trigger({ function_id, payload });
    } catch {
      await sleep(100, undefined, { signal });
    }
  }
}

/** Does a task's work, and throws if this attempt is meant to. */
export async function work({ workMs = 0, fails, brokenUntil }, attempt, end) {
  await sleep(workMs);
  if (!(attempt <= fails || Date.now() < brokenUntil)) return;
  end("failed");
  throw new (brokenUntil ? NoRetryError : Error)("This attempt is meant to fail.");
}

function effectOf({ id, group }, jobId) {
  const ops = [{ type: "append", path: "ids", value: `${id} ` }];
  return { idempotency_key: jobId, writes: [{ type: "update", scope: "effects", key: group, ops }] };
}

/** For the handlers whose payload is not the task itself. */
const TASKS = {
  event: (event) => event.new_value,
  expired: (event) => event.old_value,
  obituary: (job) => ({ id: job.data.id }),
  tick: (tick, { schedule }) => ({ id: `${schedule} at ${tick.scheduled_time}`, workMs: 20 }),
};

/** By handler. Each version has other triggers, which all take every change and every message. */
function triggersOf(version, queue_config) {
  const always = { condition_function_id: "chaos::always" };
  const filter = [{}, { key_prefix: "set-" }, { event_types: ["state:created", "state:updated"] }, always][version];
  const schedule = version < 2 ? "* * * * * *" : "0-59 * * * * *";
  const subscriber = (topic, type) => ({
    type: "durable:subscriber",
    config: { topic, queue_config: { ...queue_config, type }, ...(version % 2 === 1 && always) },
  });
  const route = { api_path: "/tasks", http_method: "POST", dedup_header: "Idempotency-Key" };
  return {
    event: { type: "state", config: { scope: "registers", queue_config, ...filter } },
    expired: { type: "state", config: { scope: "lifetimes", event_types: ["state:deleted"], queue_config } },
    feed: subscriber("news", "fifo"),
    fanout: subscriber("news"),
    notice: subscriber("notices"),
    obituary: { type: "dead-letter", config: { function_id: "chaos::doomed" } },
    tick: { type: "cron", config: { expression: schedule }, metadata: { schedule } },
    request: { type: "http", config: { ...route, queue: "default", input: "body" } },
  };
}

export function serveHandlers(iii, begin, { worker, handlers, version, retries }) {
  const triggers = triggersOf(version, retries);
  iii.registerFunction("chaos::always", () => true);
  for (const handler of handlers) {
    const function_id = handler === "call" ? `chaos::call::${worker}` : `chaos::${handler}`;
    iii.registerFunction(function_id, async (payload, metadata, { signal }) => {
      const { job_id: jobId, attempt = 1, schedule } = metadata ?? {};
      const task = TASKS[handler]?.(payload, metadata) ?? payload;
      const replaced = handler === "event" ? payload.old_value?.id : undefined;
      const end = begin({ id: task.id, handler, jobId, attempt, replaced, schedule });
      await work(task, attempt, end);
      if (handler === "job") await callUntilAcknowledged(iii, "state::transaction", effectOf(task, jobId), signal);
      end("succeeded");
      return { echo: task.id };
    });
    if (handler in triggers) iii.registerTrigger({ ...triggers[handler], function_id });
  }
}
