import { deferred } from "@iii-ts/core/protocol";
import { describe, expect, test } from "vitest";
import { fail, hang, restartableEngine, START, testEngine } from "../../../test-support/test-engine.ts";

const withQueues = (queue_configs) => testEngine({ queue: { queue_configs } });
const fifo = { type: "fifo", message_group_field: "group" };

test("a handler gets the bare payload, with the receipt id, attempt and queue as metadata", async () => {
  const { record, enqueue, clock } = await testEngine();
  const metadata = [];
  const runs = record("run", (_payload, each) => metadata.push(each) === 1 && fail());
  const job_id = await enqueue("any name", "run", { list: [], id: 9007199254740993n });
  await clock.advance(1000);
  expect(runs).toEqual(Array(2).fill({ list: [], id: 9007199254740993n }));
  expect(metadata).toEqual([1, 2].map((attempt) => ({ job_id, attempt, max_attempts: 3, queue: "any name" })));
});

test("backoff doubles up to its cap, and max_retries counts every attempt", async () => {
  const { record, enqueue, clock, call } = await withQueues({
    q: { max_retries: 5, backoff_ms: 100, max_backoff_ms: 500 },
  });
  const times = [];
  record("run", () => times.push(clock.now() - START) && fail("no luck"));
  const id = await enqueue("q", "run", { a: 1 });
  await clock.advance("1h");
  expect(times).toEqual([0, 100, 300, 700, 1200]);
  expect(await call("engine::queue::dlq_messages", { queue: "q" })).toEqual([
    { id, payload: { a: 1 }, error: "no luck", retries: 5, failed_at: START / 1000 + 1, size_bytes: 7 },
  ]);
});

test("a handler's message can forbid a retry or set its time", async () => {
  const { record, enqueue, clock } = await testEngine();
  const times = [];
  record("run", (message) => times.push([message.slice(0, 2), clock.now() - START]) && fail(message));
  await enqueue("q", "run", "NO_RETRY: bad address");
  await enqueue("q", "run", "RETRY_AFTER 50: busy");
  await clock.advance("1h");
  expect(times).toEqual([
    ["NO", 0],
    ["RE", 0],
    ["RE", 50],
    ["RE", 100],
  ]);
});

test("an attempt ends at timeout_ms, which aborts the handler's signal and frees its slot", async () => {
  const { record, enqueue, clock, call } = await withQueues({
    q: { timeout_ms: 1000, max_retries: 1, concurrency: 1 },
  });
  const signals = [];
  const runs = record("run", (payload, _metadata, { signal }) => signals.push(signal) && payload === "hangs" && hang());
  await Promise.all([enqueue("q", "run", "hangs"), enqueue("q", "run", "next")]);
  await clock.advance(999);
  expect(runs).toEqual(["hangs"]);
  await clock.advance(1);
  expect([runs, signals[0].aborted]).toEqual([["hangs", "next"], true]);
  expect(await call("engine::queue::dlq_messages", { queue: "q" })).toMatchObject([
    { error: expect.stringMatching(/timeout_ms \(1000\)/) },
  ]);
});

test("concurrency bounds the running jobs, and replicas share them", async () => {
  const { worker, enqueue, settle, call } = await withQueues({ q: { concurrency: 4 } });
  const replicas = [worker().record("run", hang), worker().record("run", hang)];
  await settle();
  for (let n = 0; n < 9; n++) await enqueue("q", "run", n);
  await settle();
  expect(replicas.map((runs) => runs.length)).toEqual([2, 2]);
  expect(await call("engine::queue::topic_stats", { topic: "q" })).toEqual({
    depth: 9,
    consumer_count: 4,
    dlq_depth: 0,
    config: null,
  });
});

test("a job waits for its function, using no attempts and blocking only its own group", async () => {
  const { record, enqueue, clock } = await withQueues({ q: { ...fifo, concurrency: 1, max_retries: 1 } });
  const runs = record("here");
  await Promise.all([
    enqueue("q", "away", { group: "a" }),
    enqueue("q", "here", { group: "a" }),
    enqueue("q", "here", { group: "b" }),
  ]);
  await clock.advance("1d");
  expect(runs).toEqual([{ group: "b" }]);
  const late = record("away");
  await clock.advance(0);
  expect([late, runs]).toEqual([[{ group: "a" }], [{ group: "b" }, { group: "a" }]]);
});

test("a nested call to a missing function is a failed attempt, not an absent worker", async () => {
  const { engine, enqueue, clock, call } = await testEngine();
  engine.registerFunction("run", () => engine.call("missing"));
  await enqueue("q", "run", 1);
  await clock.advance("1m");
  expect(await call("engine::queue::dlq_messages", { queue: "q" })).toMatchObject([{ retries: 3 }]);
});

test.each([
  ["typo", {}, "QUEUE_NOT_FOUND", /"typo" is not in queue_configs.*orders, default/],
  ["orders", { group: null }, "GROUP_MISSING", /"group"/],
  ["", {}, "queue_not_set", /empty/],
  ["default", "x".repeat(99), "VALUE_TOO_LARGE", /max_value_bytes is 100/],
  ["q".repeat(201), {}, "NAME_TOO_LONG", /limit is 200/],
])("an enqueue to %j of %j is an enqueue_error", async (queue, payload, reason, message) => {
  const { enqueue } = await testEngine({ queue: { queue_configs: { orders: fifo }, max_value_bytes: 100 } });
  await expect(enqueue(queue, "run", payload)).rejects.toMatchObject({
    code: "enqueue_error",
    reason,
    message: expect.stringMatching(message),
  });
});

test("jobs resume after restarts, also in a queue that the config no longer has", async () => {
  const start = restartableEngine();
  const first = await start();
  for (let n = 0; n < 10; n++) await first.enqueue("adhoc", "run", n);
  await start();
  const third = await start();
  const runs = third.record("run");
  await third.settle();
  expect(runs).toEqual([0, 1, 2, 3, 4, 5, 6, 7, 8, 9]);
});

describe("a FIFO group", () => {
  test("keeps its order through retries and a restart, while other groups move", async () => {
    const start = restartableEngine({ queue: { queue_configs: { q: fifo } } });
    const order = [];
    const handler = ({ name }, { attempt }) => order.push(name) && name === "A" && attempt < 3 && fail();
    const before = await start();
    before.record("run", handler);
    await Promise.all(
      [
        [7, "A"],
        ["7", "B"],
        [7, "C"],
        [8, "other"],
      ].map(([group, name]) => before.enqueue("q", "run", { group, name })),
    );
    await before.settle();
    const after = await start();
    after.record("run", handler);
    await after.clock.advance("1m");
    expect(order).toEqual(["A", "other", "A", "A", "B", "C"]);
  });

  test.each([
    ["continue", "redrive_message", ["A", "B", "A"]],
    ["block", "redrive_message", ["A", "A", "B"]],
    ["block", "discard_message", ["A", "B"]],
  ])("with on_dead: %s, then %s", async (on_dead, action, expected) => {
    const { record, enqueue, settle, call } = await withQueues({ q: { ...fifo, on_dead, max_retries: 1 } });
    const runs = record("run", () => runs.length === 1 && fail());
    const [message_id] = await Promise.all(
      ["A", "B"].map((name) => enqueue("q", "run", { group: { b: 1, a: 2 }, name })),
    );
    await settle();
    expect(await call(`iii::queue::${action}`, { queue: "q", message_id })).toEqual({
      queue: "q",
      message_id,
      redriven: 1,
    });
    await settle();
    expect(runs.map(({ name }) => name)).toEqual(expected);
  });
});

describe("a lost worker", () => {
  test("costs its job no attempt", async () => {
    const { worker, enqueue, settle, crash, record } = await withQueues({ q: { max_retries: 1 } });
    const doomed = worker();
    doomed.record("run", hang);
    await enqueue("q", "run", 1);
    await settle();
    crash(doomed.iii);
    const attempts = [];
    record("run", (_payload, { attempt }) => attempts.push(attempt));
    await settle();
    expect(attempts).toEqual([1]);
  });

  test("that a job keeps crashing gets that job dead-lettered, and not its neighbours in any queue", async () => {
    const { worker, enqueue, settle, crash, call } = await testEngine();
    await Promise.all([enqueue("a", "run", "poison"), enqueue("a", "run", "near"), enqueue("b", "run", "far")]);
    const finished = [];
    let crashes = 0;
    for (let life = 0; life < 12; life++) {
      const replica = worker();
      let isDead = false;
      replica.record("run", async (name) => {
        // Two round trips outlast the crash, if the poison is running too.
        await replica.get("s", "k");
        if (name === "poison") {
          [isDead, crashes] = [true, crashes + 1];
          crash(replica.iii);
          return;
        }
        await replica.get("s", "k").then(() => replica.get("s", "k"));
        if (!isDead) finished.push(name);
      });
      await settle();
    }
    expect([crashes, finished.sort()]).toEqual([10, ["far", "near"]]);
    expect(await call("engine::queue::dlq_messages", { queue: "a" })).toMatchObject([
      { payload: "poison", retries: 0, error: expect.stringMatching(/10 times/) },
    ]);
  });

  test("that shuts down cleanly never counts, and finishes what it has", async () => {
    const { worker, enqueue, settle, call } = await testEngine();
    await enqueue("q", "run", 1);
    for (let life = 0; life < 11; life++) {
      const replica = worker({ shutdownTimeoutMs: 0 });
      replica.record("run", hang);
      await settle();
      await replica.iii.shutdown();
    }
    const last = worker({ shutdownTimeoutMs: 60_000 });
    const gate = deferred();
    const runs = last.record("run", () => gate.promise);
    await settle();
    const stopped = last.iii.shutdown();
    await settle();
    await enqueue("q", "run", 2);
    gate.resolve();
    await stopped;
    await settle();
    expect([runs, await call("engine::queue::topic_stats", { queue: "q" })]).toMatchObject([
      [1],
      { depth: 1, dlq_depth: 0 },
    ]);
  });
});
