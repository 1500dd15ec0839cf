import { setImmediate as nextTurn } from "node:timers/promises";
import { openMemoryQueue, silentLogger } from "@iii-ts/core";
import fc from "fast-check";
import { expect, test } from "vitest";
import { hasRedis } from "../../../test-support/redis.ts";
import { DONE, job, openQueue, ownRedis } from "../../../test-support/redis-adapters.ts";

const NOW = 1_000_000;
const clock = { now: () => NOW, after: () => () => {} };
const STATUSES = ["waiting", "delayed", "running", "dead", "done"];

const maybe = (...values) => fc.constantFrom(undefined, ...values);
const id = fc.constantFrom(..."abcdefghijkl");
const details = fc.record({
  functionId: fc.constantFrom("f", "g", "h", "absent"),
  group: maybe("x", "y"),
  priority: maybe(1, 255),
  dedupKey: maybe(undefined, "k"),
  runAt: maybe(undefined, undefined, NOW + 1),
});
const outcome = fc.constantFrom(
  DONE,
  { type: "done", keep: { result: "1", until: NOW + 1 } },
  { type: "retry", at: NOW, error: "1" },
  { type: "dead", error: "2" },
  { type: "dead", error: "3", blockGroup: true },
  { type: "release", interrupted: true },
);
const call = fc.oneof(
  { weight: 12, arbitrary: fc.tuple(fc.constant("enqueue"), id, details) },
  { weight: 4, arbitrary: fc.tuple(fc.constantFrom("cancel", "discard"), id) },
  { weight: 2, arbitrary: fc.tuple(fc.constant("redrive")) },
  { weight: 1, arbitrary: fc.tuple(fc.constant("purge")) },
);
const turn = fc.record({
  calls: fc.array(call, { maxLength: 10 }),
  outcomes: fc.array(outcome, { maxLength: 5 }),
  functions: fc.constantFrom(["f"], ["f", "g", "h"]),
});

/** Makes a turn's calls without waiting, so that they share a script, then runs some jobs. Gives all it saw. */
async function play(adapter, inbox, { calls, outcomes, functions }) {
  const { control, deadLetters } = adapter;
  const actions = {
    enqueue: (jobId, rest) => adapter.enqueue([job(jobId, { ...rest, to: inbox, enqueuedAt: NOW })]),
    cancel: (jobId) => control.cancel(inbox, jobId),
    discard: (jobId) => deadLetters.discard(inbox, [jobId]),
    redrive: () => deadLetters.redrive(inbox, "all"),
    purge: () => control.purge(inbox),
  };
  const results = await Promise.all(calls.map(([name, ...args]) => actions[name](...args)));
  const running = [];
  const consumer = await adapter.subscribe(inbox, (given) => new Promise((answer) => running.push({ given, answer })));
  consumer.want({ jobs: outcomes.length, bytes: 1000, functions: new Set(functions) });
  await nextTurn();
  await adapter.inspect.stats(inbox);
  const closed = consumer.close();
  for (const [index, { answer }] of running.entries()) answer(outcomes[index]);
  await closed;
  const pages = await Promise.all(STATUSES.map((status) => control.list(inbox, status, { limit: 99, maxBytes: 9999 })));
  const stored = pages.map(({ items }) => items.toSorted((left, right) => left.id.localeCompare(right.id)));
  return { results, delivered: running.map(({ given }) => given), stored };
}

test.skipIf(!hasRedis)("operations that share a script act as they do one by one in memory", async () => {
  const redis = await openQueue({ url: (await ownRedis()).url }, { clock });
  const memory = openMemoryQueue({ clock, log: silentLogger });
  let runs = 0;
  const property = fc.asyncProperty(fc.array(turn, { minLength: 4, maxLength: 10 }), async (turns) => {
    const inbox = { queue: `run ${runs++}` };
    for (const each of turns) expect(await play(redis, inbox, each)).toEqual(await play(memory, inbox, each));
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});
