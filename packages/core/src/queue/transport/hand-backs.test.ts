import { randomUUID } from "node:crypto";
import { setImmediate as nextTurn } from "node:timers/promises";
import { deferred, MIB } from "@iii-ts/protocol";
import { describe, expect, it } from "vitest";
import { engineWith, enqueue, recorded } from "../../../../../test-support/embedded-engine.ts";
import { registerAdapter } from "../../engine/adapter-registry.ts";

/** Subscriptions to a topic take turns. A durable one calls side by side, and keeps a message until a call resolves. */
function broker(guarantees) {
  const name = randomUUID();
  const subscribers = [];
  const calls = { open: 0, answered: 0 };
  let turns = 0;
  let line = Promise.resolve();
  const carry = async (topic, message) => {
    await nextTurn();
    const takers = subscribers.filter((each) => each.topic === topic);
    const { engine, functionId } = takers[turns++ % takers.length] ?? {};
    calls.open++;
    try {
      await engine?.call(functionId, message);
      calls.answered++;
    } catch {
      void carry(topic, message);
    } finally {
      calls.open--;
    }
  };
  const create = (engine) => ({
    guarantees,
    enqueue(topic, message) {
      if (guarantees.survives === "nothing") line = line.then(() => carry(topic, message));
      else void carry(topic, message);
    },
    subscribe: (topic, _id, functionId) => void subscribers.push({ topic, engine, functionId }),
    unsubscribe(_topic, _id) {},
    destroy: () => void subscribers.splice(0),
  });
  registerAdapter({ kind: "queue", name, create });
  return { calls, start: () => engineWith({ "iii-queue": { adapter: name, queue_configs: { work: {} } } }) };
}

const numbers = (count) => [...Array(count).keys()];
const sorted = (list) => list.toSorted((a, b) => a - b);

describe.each(["process-kill", "nothing"])("a shared transport that survives %s", (survives) => {
  it("runs each job once, on the engine that has its worker", async () => {
    const { start } = broker({ survives, shared: true });
    const [producer, consumer] = [await start(), await start()];
    const ran = recorded(consumer, "run");
    await Promise.all(numbers(40).map((n) => enqueue(producer, "work", "run", n)));
    await expect.poll(() => sorted(ran)).toEqual(numbers(40));
  });

  it("passes on the jobs that were waiting when the worker left", async () => {
    const { start } = broker({ survives, shared: true });
    const [first, second] = [await start(), await start()];
    const gate = deferred();
    const ran = [];
    const unregister = first.registerFunction("run", (n) => ran.push(n) && gate.promise);
    await Promise.all(numbers(30).map((n) => enqueue(first, "work", "run", n)));
    await expect.poll(() => ran).toHaveLength(10);
    unregister();
    second.registerFunction("run", (n) => void ran.push(n));
    await expect.poll(() => sorted(ran)).toEqual(numbers(30));
    gate.resolve();
  });
});

const text = "x".repeat(MIB);

it("refuses a durable transport what it has no room for, and runs all in the end", async () => {
  const { start, calls } = broker({ survives: "process-kill", shared: false });
  const engine = await start();
  for (const n of numbers(60)) await enqueue(engine, "work", "run", { n, text });
  await expect.poll(() => calls.open).toBe(60);
  const [{ adapter }] = engine.backends;
  const taken = [];
  const consumer = await adapter.subscribe({ queue: "work" }, async ({ id }) => {
    taken.push(id);
    return { type: "done" };
  });
  consumer.want({ jobs: 100, bytes: Infinity });
  await nextTurn();
  await nextTurn();
  expect(taken.length).toBeLessThan(40);
  await expect.poll(() => calls.answered).toBe(60);
  expect(new Set(taken).size).toBe(taken.length);
});

it("keeps any other transport waiting for its answer, and runs all in the end", async () => {
  const { start, calls } = broker({ survives: "nothing", shared: false });
  const engine = await start();
  for (const n of numbers(60)) await enqueue(engine, "work", "run", { n, text });
  for (const _ of numbers(200)) await nextTurn();
  expect(calls.answered).toBeLessThan(45);
  const ran = [];
  engine.registerFunction("run", ({ n }) => void ran.push(n));
  await expect.poll(() => ran).toEqual(numbers(60));
});
