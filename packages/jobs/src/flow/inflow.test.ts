import { setImmediate as nextTurn } from "node:timers/promises";
import { openMemoryQueue, registerAdapter, wrapAdapter } from "@iii-ts/core";
import { deferred, ignore, MIB } from "@iii-ts/core/protocol";
import { Session } from "@iii-ts/session";
import { describe, expect, it } from "vitest";
import { engineWith, enqueue, recorded } from "../../../../test-support/embedded-engine.ts";

registerAdapter({
  kind: "queue",
  name: "unaware of the budget",
  create(engine) {
    const inner = openMemoryQueue(engine);
    return wrapAdapter(inner, { subscribe: (inbox, deliver) => inner.subscribe(inbox, deliver) });
  },
});

const LARGE = "x".repeat(MIB);
const numbers = (count) => [...Array(count).keys()];

/** A worker that reads its calls only when the test says so, and answers none. */
function reader(engine, functionId) {
  const transport = {
    unsentBytes: 0,
    calls: 0,
    send(frame) {
      transport.unsentBytes += frame.length;
      if (frame.includes('"invokefunction"')) transport.calls++;
    },
    ...{ remoteAddress: undefined, pause: ignore, resume: ignore, ping: ignore, terminate: ignore },
  };
  const session = new Session(engine, transport);
  session.receive(JSON.stringify({ type: "registerfunction", id: functionId }));
  const read = () => {
    transport.unsentBytes = 0;
    session.flushed();
    return transport.calls;
  };
  return { transport, read };
}

async function fill(engine, queues, each, functionId) {
  for (const n of numbers(queues * each)) await enqueue(engine, `${functionId}-${n % queues}`, functionId, LARGE);
}

describe.each(["memory", "unaware of the budget"])("with the adapter %s", (adapter) => {
  const start = () => engineWith({ "iii-queue": { adapter } });

  it("starts only as many large jobs as the budget holds, and small ones beside them", async () => {
    const engine = await start();
    await fill(engine, 12, 10, "hold");
    const gate = deferred();
    let started = 0;
    engine.registerFunction("hold", () => ++started && gate.promise);
    await expect.poll(() => started).toBeGreaterThan(40);
    const small = recorded(engine, "small");
    await enqueue(engine, "other", "small", 1);
    await expect.poll(() => small).toEqual([1]);
    expect(started).toBeLessThan(90);
    gate.resolve();
    await expect.poll(() => started).toBe(120);
  });

  it("runs a large job that the holders of the whole budget are waiting for", async () => {
    const engine = await start();
    await fill(engine, 8, 8, "parent");
    const childRan = deferred();
    let [started, finished] = [0, 0];
    engine.registerFunction("parent", () => ++started && childRan.promise.then(() => finished++));
    engine.registerFunction("child", () => childRan.resolve());
    await expect.poll(() => started).toBeGreaterThan(40);
    await enqueue(engine, "children", "child", LARGE);
    await expect.poll(() => finished).toBe(64);
  });

  it("sends a worker no more than it reads, and serves other workers meanwhile", async () => {
    const engine = await start();
    await fill(engine, 10, 8, "slow");
    const slow = reader(engine, "slow");
    await expect.poll(() => slow.transport.calls).toBeGreaterThan(0);
    let ran = 0;
    engine.registerFunction("quick", () => void ran++);
    await fill(engine, 1, 20, "quick");
    await expect.poll(() => ran).toBe(20);
    expect(slow.transport.unsentBytes).toBeLessThan(6 * MIB);
  });
});

it("counts no job that a worker has read, however long it runs", async () => {
  const engine = await engineWith({ "iii-queue": { adapter: "memory" } });
  await fill(engine, 15, 10, "long");
  await expect.poll(reader(engine, "long").read).toBe(150);
});

it("passes over a stalled worker for its replica, and for another function of its queue", async () => {
  const engine = await engineWith({
    "iii-queue": { adapter: "memory", queue_configs: { work: { concurrency: 50 }, mixed: {} } },
  });
  const [stalled, replica] = [reader(engine, "run"), reader(engine, "run")];
  reader(engine, "stuck");
  await nextTurn();
  for (const _ of numbers(20)) await enqueue(engine, "work", "run", LARGE);
  await expect.poll(() => replica.read() + stalled.transport.calls).toBe(20);
  expect(stalled.transport.calls).toBeLessThan(6);
  for (const _ of numbers(40)) await enqueue(engine, "mixed", "stuck", LARGE);
  const ran = recorded(engine, "other");
  await enqueue(engine, "mixed", "other", 1);
  await expect.poll(() => ran).toEqual([1]);
});
