import { EngineBuilder, silentLogger } from "@iii-ts/core";
import "@iii-ts/adapter-file";
import "@iii-ts/queue-worker";
import "@iii-ts/state-worker";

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
};

/** Each counts its runs under the operation's id, once for each job. */
export const HANDLERS = ["changed", "ran", "heard"];

export async function startApplication(folder) {
  const adapter = { name: "file", config: { file_path: `${folder}/data` } };
  const engine = await new EngineBuilder({ log: silentLogger })
    .addWorker("iii-state", { adapter })
    .addWorker("iii-queue", { adapter, queue_configs: { ordered: { type: "fifo", message_group_field: "group" } } })
    .build();
  for (const scope of HANDLERS) {
    engine.registerFunction(scope, async ({ id, key = id }, { metadata }) => {
      const count = { type: "update", scope, key, ops: [{ type: "increment", path: "runs", by: 1 }] };
      await engine.call("state::transaction", { idempotency_key: `${scope} ${metadata.job_id}`, writes: [count] });
    });
  }
  await engine.registerTrigger({ type: "state", function_id: "changed", config: { scope: "watched" } });
  await engine.registerTrigger({ type: "durable:subscriber", function_id: "heard", config: { topic: "news" } });
  return engine;
}
