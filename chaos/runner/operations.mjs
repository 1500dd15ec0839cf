import { setTimeout as sleep } from "node:timers/promises";
import { TriggerAction } from "@iii-ts/sdk";
import { MOST_ATTEMPTS } from "../history/entries.ts";

const JOB_OPTIONS = [{}, {}, {}, {}, { priority: 1 }, { waitMs: 40 }, { waitMs: 400, priority: 1 }];
const HTTP_REASONS = { 500: "OUTCOME_UNKNOWN", 503: "NOT_APPLIED", 504: "OUTCOME_UNKNOWN" };

/** A request is a function of the client that makes it. */
const calling = (function_id, payload, more) => (client, timeoutMs) =>
  client.call(function_id, payload, { ...more, timeoutMs });

const enqueuing = (task, queue, options) =>
  calling(`chaos::${task.kind}`, task, { action: TriggerAction.Enqueue({ queue, ...options }) });

const posting = (task) => async (client, timeoutMs) => {
  const headers = { "content-type": "application/json", "idempotency-key": task.id };
  const request = { method: "POST", headers, body: JSON.stringify(task), signal: AbortSignal.timeout(timeoutMs) };
  let status;
  let text;
  try {
    const response = await fetch(`${client.site}/tasks`, request);
    [status, text] = [response.status, await response.text()];
  } catch (cause) {
    const reason = cause.cause?.code === "ECONNREFUSED" ? "NOT_APPLIED" : "OUTCOME_UNKNOWN";
    throw Object.assign(new Error(cause.message), { reason });
  }
  if (status === 202) return JSON.parse(text);
  throw Object.assign(new Error(`${status} ${text}`), { reason: HTTP_REASONS[status] });
};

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
  return calling("state::transaction", {
    idempotency_key: task.id,
    writes: [book(task.group, -1), book(task.to, 1)],
    enqueue: [{ queue: "transfer", function_id: "chaos::transfer", data: task }],
    publish: [{ topic: "notices", data: task }],
  });
}

const waits = (random) => ({ waitMs: random.pick([50, 50, 300, 1000]) });

/**
 * For each kind of operation, `draw` gives what its tasks have beyond the common fields, and `sizes` how many make a
 * burst. `perform` has these, which record what they do and give the reply:
 * - `send` makes the operation's own call, and `sendAndRepeat` makes it again elsewhere if the outcome is unknown;
 * - `ask` makes a further call through the other client;
 * - `sendUntilAnswered` and `insist` repeat those two until a call gets through.
 */
export const OPERATIONS = {
  set: {
    perform: (task, { send }) => send(calling("state::set", { scope: "registers", key: task.group, value: task })),
  },
  increment: {
    perform({ group }, { send }) {
      const ops = [{ type: "increment", path: "count", by: 1 }];
      return send(calling("state::update", { scope: "counters", key: group, ops }));
    },
  },
  transaction: { perform: (task, { sendAndRepeat }) => sendAndRepeat(transfer(task)) },
  fifo: { perform: (task, { send }) => send(enqueuing(task, "fifo")) },
  job: {
    draw: (random) => random.pick(JOB_OPTIONS),
    perform: (task, { send }) => send(enqueuing(task, "job", { delay_ms: task.waitMs, priority: task.priority })),
  },
  message: {
    // All messages share one line, which would fall behind at the pace of the others.
    sizes: [1, 1, 2],
    draw: () => ({ group: "news" }),
    perform: (task, { send }) => send(calling("iii::durable::publish", { topic: "news", data: task })),
  },
  lifetime: {
    draw: waits,
    perform: (task, { send }) =>
      send(calling("state::set", { scope: "lifetimes", key: task.id, value: task, ttl_ms: task.waitMs })),
  },
  call: {
    draw: (_, { otherWorker }) => ({ group: otherWorker, fails: 0 }),
    perform: (task, { send }) => send(calling(`chaos::call::${task.group}`, task)),
  },
  request: { perform: (task, { sendAndRepeat }) => sendAndRepeat(posting(task)) },
  unique: {
    sizes: [2, 3],
    perform: (task, { send }) => send(enqueuing(task, "default", { dedup_key: task.group })),
  },
  debounced: {
    sizes: [2, 3],
    draw: () => ({ waitMs: 100 }),
    perform: (task, { send }) =>
      send(enqueuing(task, "default", { debounce: { key: task.group, wait_ms: task.waitMs } })),
  },
  cancellable: {
    draw: (random) => ({ ...waits(random), isCancelled: random.chance(0.5) }),
    async perform(task, { send, ask }) {
      const { receipt } = await send(enqueuing(task, "default", { delay_ms: task.waitMs }));
      if (!receipt || !task.isCancelled) return;
      await ask("cancel", calling("iii::queue::cancel_job", { queue: "default", message_id: receipt }));
    },
  },
  awaited: {
    sizes: [1],
    async perform(task, { send, ask }) {
      const { receipt } = await send(enqueuing(task, "default", { keep_result: true }));
      const job = { queue: "default", message_id: receipt, timeout_ms: 500 };
      if (receipt) await ask("await", calling("iii::queue::await_job", job));
    },
  },
  held: {
    sizes: [1],
    // A command with an unknown outcome may yet apply, so its queue rests for some turns.
    draw: (_, lane) => ({ group: `${lane.name}-${lane.turn % 3}` }),
    async perform(task, { send, insist }) {
      const queue = task.group;
      await insist("pause", calling("iii::queue::pause", { queue }));
      await send(enqueuing(task, queue));
      await sleep(150);
      await insist("resume", calling("iii::queue::resume", { queue }));
    },
  },
  redriven: {
    sizes: [1],
    draw: () => ({ fails: 0, brokenUntil: Date.now() + 100 }),
    async perform(task, { send, ask }) {
      await send(enqueuing(task, "redriven"));
      await sleep(150);
      await ask("redrive", calling("iii::queue::redrive", { queue: "redriven" }));
    },
  },
  limited: { perform: (task, { send }) => send(enqueuing(task, "limited")) },
  paced: { perform: (task, { send }) => send(enqueuing(task, "paced")) },
  doomed: {
    sizes: [1],
    draw: () => ({ fails: MOST_ATTEMPTS }),
    perform: (task, { send }) => send(enqueuing(task, "default")),
  },
  workflow: {
    sizes: [1, 1, 2],
    draw: (random) => ({ ...waits(random), ending: random.pick(["done", "done", "declined", "cancelled"]) }),
    async perform(task, { sendUntilAnswered, ask, insist }) {
      const run = { workflow: "chaos::order", id: task.id };
      const signal = (data) => calling("workflow::signal", { ...run, name: "go", data, idempotency_key: `${data}` });
      await sendUntilAnswered(calling("workflow::start", { ...run, input: task, key: task.group }));
      await insist("signal", signal(1));
      await ask("signal", signal(1));
      await sleep(task.workMs * 15);
      await insist("open", calling("state::set", { scope: "gates", key: task.id, value: true }));
      if (task.ending === "cancelled" && task.workMs % 2 === 0)
        return insist("cancel", calling("workflow::cancel", run));
      await insist("signal", signal(2));
      if (task.ending === "cancelled") await insist("cancel", calling("workflow::cancel", run));
    },
  },
};
