import { setTimeout as sleep } from "node:timers/promises";
import { TriggerAction } from "@iii-ts/sdk";
import { deferred } from "../../packages/protocol/src/timing/promises.ts";
import { MOST_ATTEMPTS } from "../history/entries.ts";
import { randomFor } from "./random.mjs";

const OUTCOMES = { NOT_APPLIED: "refused", OUTCOME_UNKNOWN: "unknown" };
const GROUPS = [0, 1, 2];
const LONGEST_PAUSE_MS = 1000;
/** Most outlast the engine's own deadlines, so that its verdict arrives. The short one makes the SDK give its own. */
const TIMEOUTS_MS = [1000, 15_000, 15_000, 15_000];

const JOB_OPTIONS = [{}, {}, {}, {}, { priority: 1 }, { delay_ms: 40 }, { delay_ms: 400, priority: 1 }];

const enqueue = (queue, task, options) => [
  `chaos::${queue}`,
  task,
  { action: TriggerAction.Enqueue({ queue, ...options }) },
];

function transfer(task) {
  const book = (key, by) => ({
    type: "update",
    scope: "accounts",
    key,
    ops: [
      { type: "increment", path: "balance", by },
      { type: "append", path: "ids", value: `${task.id} ` },
    ],
  });
  return {
    idempotency_key: task.id,
    writes: [book(task.group, -1), book(task.to, 1)],
    enqueue: [{ queue: "transfer", function_id: "chaos::transfer", data: task }],
    publish: [{ topic: "notices", data: task }],
  };
}

const REQUESTS = {
  set: (task) => ["state::set", { scope: "registers", key: task.group, value: task }],
  increment: ({ group }) => [
    "state::update",
    { scope: "counters", key: group, ops: [{ type: "increment", path: "count", by: 1 }] },
  ],
  transaction: (task) => ["state::transaction", transfer(task)],
  fifo: (task) => enqueue("fifo", task),
  job: (task) => enqueue("job", task, task.options),
  message: (task) => ["iii::durable::publish", { topic: "news", data: task }],
};

function drawTask(kind, id, era, random) {
  const [group, to] = random.shuffle(GROUPS).map((index) => `${kind}-${era}-${index}`);
  return {
    id,
    group: kind === "message" ? "news" : group,
    to: kind === "transaction" ? to : undefined,
    fails: random.chance(0.1) ? random.pick([1, 1, 1, 2, 2, MOST_ATTEMPTS]) : 0,
    workMs: random.between(0, 20),
    options: kind === "job" ? random.pick(JOB_OPTIONS) : undefined,
  };
}

/**
 * Every client sends bursts of every kind of operation, all on the same few keys and groups. `nextEra` moves on to
 * fresh ones, which keeps the values small and each counter's range narrow.
 */
export function startWorkload(clients, { seed, record }) {
  let era = 0;
  let isStopping = false;
  let surged = deferred();

  async function send(client, kind, task, { burst, timeoutMs }) {
    const [function_id, payload, more] = REQUESTS[kind](task);
    const { engine } = client;
    record({ type: "call", kind, engine, burst, ...task });
    const reply = await client.call(function_id, payload, { ...more, timeoutMs }).then(
      (result) => ({ outcome: "acknowledged", count: result?.new_value?.count, replayed: result?.replayed }),
      (error) => ({ outcome: OUTCOMES[error.reason] ?? "unclear", error: error.message }),
    );
    record({ type: "reply", id: task.id, engine, ...reply });
    return reply.outcome;
  }

  async function produce(client, other, kind) {
    const lane = `${kind}-${client.name}`;
    const random = randomFor(seed, lane);
    for (let turn = 0; !isStopping; turn++) {
      const way = { burst: `${lane}-${turn}`, timeoutMs: random.pick(TIMEOUTS_MS) };
      // All messages share one line, which would fall behind at the pace of the others.
      const size = kind === "message" ? random.pick([0, 1, 1, 2]) : random.between(1, 3);
      const sends = Array.from({ length: size }, async (_, index) => {
        const task = drawTask(kind, `${way.burst}.${index}`, era, random);
        const repeatsAnyway = random.chance(0.1);
        const outcome = await send(client, kind, task, way);
        if (kind === "transaction" && (outcome === "unknown" || repeatsAnyway)) await send(other, kind, task, way);
      });
      await Promise.all(sends);
      await Promise.race([sleep(random.between(0, LONGEST_PAUSE_MS)), surged.promise]);
    }
  }

  const lanes = clients.flatMap((client, index) =>
    Object.keys(REQUESTS).map((kind) => produce(client, clients.at(index - 1), kind)),
  );
  return {
    nextEra: () => era++,
    /** Ends every pause now, so that a light load still has work in flight when a fault strikes. */
    surge() {
      surged.resolve();
      surged = deferred();
    },
    async stop() {
      isStopping = true;
      await Promise.all(lanes);
    },
  };
}
