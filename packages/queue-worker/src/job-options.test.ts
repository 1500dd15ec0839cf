import { defineFunction, SnoozeError } from "@iii-ts/sdk";
import { describe, expect, test } from "vitest";
import { fail, hang, START, testEngine } from "../../../test-support/test-engine.ts";

const HOUR = 3_600_000;

describe("a job's own settings", () => {
  test("win over its definition's, and those over the queue's", async () => {
    const { iii, clock } = await testEngine({ queue: { queue_configs: { default: { max_retries: 1 } } } });
    const work = defineFunction("work", { max_retries: 2, backoff_ms: "2h" });
    const runs = [];
    iii.handle(work, (name, { job }) => {
      runs.push([name, job.attempt, job.max_attempts, (clock.now() - START) / HOUR]);
      fail();
    });
    await iii.enqueue(work, "defined");
    await iii.transaction((tx) => void tx.enqueue(work, "own", { max_retries: 3, backoff_ms: "15m" }));
    await clock.advance("1d");
    expect(runs).toEqual([
      ["defined", 1, 2, 0],
      ["own", 1, 3, 0],
      ["own", 2, 3, 0.25],
      ["own", 3, 3, 0.75],
      ["defined", 2, 2, 2],
    ]);
  });

  test("set its time limit", async () => {
    const { call, enqueue, record, clock } = await testEngine();
    record("work", hang);
    const message_id = await enqueue("default", "work", null, { timeout_ms: "1h", max_retries: 1 });
    const job = () => call("iii::queue::get_job", { queue: "default", message_id });
    await clock.advance("59m");
    expect(await job()).toMatchObject({ status: "running" });
    await clock.advance("2m");
    expect(await job()).toMatchObject({ status: "dead", error: { message: expect.stringContaining(`${HOUR}`) } });
  });
});

test.each([new SnoozeError("1h"), new SnoozeError(HOUR, "closed"), new Error(`SNOOZE ${HOUR}`)])(
  "%s waits, uses no attempt and keeps its group's order",
  async (snooze) => {
    const queue_configs = { q: { type: "fifo", message_group_field: "g", max_retries: 1 } };
    const { enqueue, record, clock, warnings } = await testEngine({ queue: { queue_configs } });
    const runs = [];
    record("work", ({ n }, { attempt }) => {
      runs.push([n, attempt, (clock.now() - START) / HOUR]);
      if (runs.length < 3) throw snooze;
    });
    for (const n of [1, 2]) await enqueue("q", "work", { g: "g", n });
    await clock.advance("1d");
    expect([runs, warnings]).toEqual([
      [
        [1, 1, 0],
        [1, 1, 1],
        [1, 1, 2],
        [2, 1, 2],
      ],
      [],
    ]);
  },
);

describe("debounce", () => {
  const debounce = { key: "doc", wait_ms: "5s" };

  test("runs the latest payload of each function and key once things are quiet", async () => {
    const { iii, enqueue, record, clock } = await testEngine();
    await enqueue("default", "other", "other function", { debounce });
    await enqueue("default", "index", "other key", { debounce: { ...debounce, key: "else" } });
    await enqueue("default", "index", 1, { debounce });
    await clock.advance("4s");
    await iii.transaction((tx) => [2, 3].forEach((n) => void tx.enqueue(defineFunction("index"), n, { debounce })));
    const [index, other] = [record("index"), record("other")];
    await clock.advance("4s");
    await enqueue("default", "index", 4, { debounce });
    await clock.advance(4999);
    expect([index, other]).toEqual([["other key"], ["other function"]]);
    await clock.advance("1h");
    expect(index).toEqual(["other key", 4]);
  });

  test("runs again after a run during which it was enqueued, and never beside it", async () => {
    const { enqueue, record, clock } = await testEngine();
    let finish;
    const runs = record("index", (n) => n === 1 && new Promise((resolve) => (finish = resolve)));
    await enqueue("default", "index", 1, { debounce });
    await clock.advance("5s");
    for (const n of [2, 3]) await enqueue("default", "index", n, { debounce });
    await clock.advance("1m");
    expect(runs).toEqual([1]);
    finish();
    await clock.advance("1m");
    expect(runs).toEqual([1, 3]);
  });

  test.each([
    [{ debounce, delay_ms: 5 }, "takes no delay_ms"],
    [{ debounce, dedup_key: "k" }, "takes no dedup_key"],
    [{ debounce, keep_result: true }, "takes no keep_result"],
    [{ debounce: { key: "k", wait: 5 } }, "debounce.wait"],
    [{ debounce: { key: "k", wait_ms: "soon" } }, "debounce.wait_ms: Expected milliseconds"],
  ])("refuses %j", async (options, words) => {
    const { enqueue } = await testEngine();
    await expect(enqueue("default", "index", 1, options)).rejects.toThrow(words);
  });
});

test("reassigning hands a backlog to another function, in order", async () => {
  const queue_configs = { q: { type: "fifo", message_group_field: "g" } };
  const { call, enqueue, record, bind, clock } = await testEngine({ queue: { queue_configs } });
  const reassign = (queue) => call("iii::queue::reassign", { queue, from: "old", to: "new" });
  const runs = record("new");
  await enqueue("q", "old", { g: 1, n: 1 }, { delay_ms: "1h" });
  for (const [n, id] of [
    [2, "new"],
    [3, "old"],
  ])
    await enqueue("q", id, { g: 1, n });
  expect(await reassign("q")).toEqual({ queue: "q", reassigned: 2 });
  await clock.advance("1h");
  expect(runs.map(({ n }) => n)).toEqual([1, 2, 3]);
  bind("durable:subscriber", "old", { topic: "t" });
  await clock.advance(0);
  await expect(reassign("t")).rejects.toThrow("not a named queue");
});
