import { EngineBuilder, silentLogger } from "@iii-ts/core";
import { systemClock } from "@iii-ts/core/protocol";
import { defineWorkflow, registerWorker } from "@iii-ts/sdk";
import "@iii-ts/adapter-file";
import "@iii-ts/queue-worker";
import "@iii-ts/state-worker";
import "@iii-ts/worker-manager";
import "@iii-ts/workflow-worker";

/** After a crash, an engine waits 12 s for workers to take their jobs up. Here none comes back, so its clock skips that. */
const SKIPPED_MS = 60_000;
export const WORKFLOW = "flow";

/** A value that spans several pages now and then, so that a torn write can split it. */
export const valueFor = (id) => `${id} `.repeat(id.endsWith("7") ? 1500 : 5);

const write = (scope, id) => ({ type: "set", scope, key: id, value: valueFor(id) });
const job = (queue, id) => ({ queue, function_id: "ran", data: { id, group: id.at(-1) } });

/** Each kind of operation, and the scopes that must have its id once all work is done. */
export const OPERATIONS = {
  set: {
    call: (id) => ["state::set", { scope: "watched", key: id, value: valueFor(id) }],
    leaves: ["watched", "changed"],
  },
  job: { call: (id) => ["engine::queue::enqueue", job("default", id)], leaves: ["ran"] },
  message: { call: (id) => ["iii::durable::publish", { topic: "news", data: { id } }], leaves: ["heard"] },
  transaction: {
    call: (id) => [
      "state::transaction",
      {
        idempotency_key: id,
        writes: [write("plain", id), write("watched", id)],
        enqueue: [job("ordered", id)],
        publish: [{ topic: "news", data: { id } }],
      },
    ],
    leaves: ["plain", "watched", "changed", "ran", "heard"],
  },
  workflow: { call: (id) => ["workflow::start", { workflow: WORKFLOW, id, input: id }], leaves: ["booked", "undone"] },
};

export const SCOPES = [...new Set(Object.values(OPERATIONS).flatMap(({ leaves }) => leaves))];

const HANDLERS = ["changed", "ran", "heard"];
/** These count under the operation's id, once for each job or for each transaction of a run. */
export const COUNTERS = [...HANDLERS, ...OPERATIONS.workflow.leaves];
const COUNT = [{ type: "increment", path: "runs", by: 1 }];

/** Every run fails in the end, so that it has an undo too. */
function serveWorkflow(engine) {
  const iii = registerWorker(engine.addresses[0]);
  iii.handle(defineWorkflow(WORKFLOW), async (id, run) => {
    const countIn = (scope) => (tx) => void tx.update(iii.scope(scope), id, COUNT);
    await run.transaction("book", countIn("booked"), { undo: countIn("undone") });
    await run.sleep("rest", 1);
    await run.step("fail", () => Promise.reject(new Error("This step is meant to fail.")), { max_retries: 1 });
  });
  return iii;
}

export async function startApplication(folder) {
  const adapter = { name: "file", config: { file_path: `${folder}/data` } };
  let aheadMs = 0;
  const clock = { ...systemClock, now: () => systemClock.now() + aheadMs };
  const engine = await new EngineBuilder({ log: silentLogger, clock })
    .addWorker("iii-state", { adapter })
    .addWorker("iii-queue", { adapter, queue_configs: { ordered: { type: "fifo", message_group_field: "group" } } })
    .addWorker("iii-workflow", {})
    .addWorker("iii-worker-manager", { port: 0 })
    .build();
  aheadMs = SKIPPED_MS;
  for (const scope of HANDLERS) {
    engine.registerFunction(scope, async ({ id, key = id }, { metadata }) => {
      const count = { type: "update", scope, key, ops: COUNT };
      await engine.call("state::transaction", { idempotency_key: `${scope} ${metadata.job_id}`, writes: [count] });
    });
  }
  await engine.registerTrigger({ type: "state", function_id: "changed", config: { scope: "watched" } });
  await engine.registerTrigger({ type: "durable:subscriber", function_id: "heard", config: { topic: "news" } });
  const iii = serveWorkflow(engine);
  return { engine, stop: () => iii.shutdown().then(() => engine.shutdown()) };
}
