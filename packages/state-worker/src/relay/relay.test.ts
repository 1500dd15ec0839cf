import { notApplied, openMemoryQueue, registerAdapter } from "@iii-ts/core";
import { expect, test } from "vitest";
import { restartableEngine, testEngine } from "../../../../test-support/test-engine.ts";

const NAME = "state::transaction";
const job = (data, more) => ({ queue: "work", function_id: "run", data, ...more });
const backendOf = ({ engine }, wanted) => engine.backends.find(({ kind }) => kind === wanted).adapter;

registerAdapter({
  kind: "queue",
  name: "narrow",
  create: (engine) =>
    Object.assign(openMemoryQueue(engine), { honours: new Set(["retry"]), limits: { bodyBytes: 50 } }),
});

/** Commits jobs that cannot be handed over, and gives the function that restarts the engine. */
async function committed(enqueue) {
  const start = restartableEngine();
  const before = await start();
  backendOf(before, "queue").enqueue = () => Promise.reject(notApplied("down"));
  await before.call(NAME, { enqueue });
  await before.clock.advance(10);
  return start;
}

const deadLetters = ({ call }) => call("engine::queue::dlq_messages", { topic: NAME });

test("a job whose queue is no longer declared runs", async () => {
  const after = await (await committed([job(1)]))({ queue: { adapter: "memory", queue_configs: { other: {} } } });
  const runs = after.record("run");
  await after.clock.advance("5s");
  expect(runs).toEqual([1]);
});

test("a job that no entry takes is a dead letter, which runs when it is redriven under a config that does", async () => {
  const start = await committed([job(1)]);
  const narrowed = await start({ queue: { adapter: "memory", queues: ["other"] } });
  await narrowed.clock.advance("5s");
  expect(await deadLetters(narrowed)).toMatchObject([{ error: expect.stringContaining('takes the queue "work"') }]);
  const restored = await start();
  const runs = restored.record("run");
  expect(await restored.call("iii::queue::redrive", { queue: NAME })).toMatchObject({ redriven: 1 });
  await restored.settle();
  expect([runs, await deadLetters(restored)]).toEqual([[1], []]);
});

test("jobs that the new backend cannot hold are dead letters, and those committed with them run once", async () => {
  const late = job("late", { delay_ms: 3_600_000 });
  const start = await committed([job(1), job("x".repeat(50)), late, job(2, { delay_ms: 1 }), job(3, { priority: 1 })]);
  const after = await start({ queue: { adapter: "narrow" } });
  const runs = after.record("run");
  await after.clock.advance("5s");
  expect(runs).toEqual([1, 2]);
  expect((await deadLetters(after)).map(({ error }) => error).sort()).toEqual([
    expect.stringContaining("delayed jobs"),
    expect.stringContaining("priorities"),
    expect.stringContaining("52 bytes"),
  ]);
});

test.each(["{", "[]", '[{"to":null}]'])("the unreadable parcel %s is a dead letter", async (body) => {
  const engine = await testEngine();
  const parcel = { to: { queue: "relay" }, id: "damaged", body, enqueuedAt: 1 };
  await backendOf(engine, "state").transactional.outbox.enqueue([parcel]);
  await engine.settle();
  expect(await deadLetters(engine)).toMatchObject([{ error: expect.stringContaining("cannot be read") }]);
});

test("jobs that wait for one queue are shown, and transactions for another still await their hand-over", async () => {
  const engine = await testEngine();
  const adapter = backendOf(engine, "queue");
  const enqueue = adapter.enqueue.bind(adapter);
  adapter.enqueue = async (jobs) => {
    if (jobs[0].to.queue === "stuck") throw notApplied("down");
    await new Promise((resolve) => setTimeout(resolve, 20));
    return enqueue(jobs);
  };
  await engine.call(NAME, { enqueue: [job(1, { queue: "stuck" })] });
  const { receipts } = await engine.call(NAME, { enqueue: [job(2)] });
  expect(await adapter.control.get({ queue: "work" }, receipts[0].messageReceiptId)).toBeDefined();
  const { jobs } = await engine.call("iii::queue::list_jobs", { queue: NAME, status: "delayed" });
  expect(jobs).toMatchObject([{ error: { message: "down" }, data: [{ to: { queue: "stuck" } }] }]);
});
