import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { producerOf } from "@iii-ts/jobs";
import { describe, expect, onTestFinished, test } from "vitest";
import { fail, hang, restartableEngine, START, testEngine } from "../../../test-support/test-engine.ts";

const fifo = (field, more) => ({ type: "fifo", message_group_field: field, ...more });
const withQueues = (queue_configs) => testEngine({ queue: { queue_configs } });

/** Gives a function that stops the last engine, and starts one with these queues on the same files. */
function deployments() {
  const file_path = mkdtempSync(join(tmpdir(), "iii-ts-"));
  onTestFinished(() => rmSync(file_path, { recursive: true, force: true }));
  const restart = restartableEngine();
  return (queue_configs) => restart({ queue: { adapter: { name: "file", config: { file_path } }, queue_configs } });
}

describe("a pattern", () => {
  test("gives each matching queue its settings, and limits of its own", async () => {
    const { record, enqueue, clock } = await withQueues({
      "tenant-*": fifo("user", { rate_limit: { max: 1, per_ms: 1000 } }),
    });
    const times = [];
    record("run", ({ name }) => void times.push([name, clock.now() - START]));
    for (const name of ["a1", "a2", "b1"]) await enqueue(`tenant-${name[0]}`, "run", { name, user: name });
    await clock.advance(5000);
    expect(Object.fromEntries(times)).toEqual({ a1: 0, b1: 0, a2: 1000 });
    await expect(enqueue("tenant-a", "run", {})).rejects.toThrow(/"user"/);
    await expect(enqueue("other", "run", {})).rejects.toThrow(/not in queue_configs.*tenant-\*/);
  });

  test("yields to a longer one, and that to a name", async () => {
    const { call, enqueue } = await withQueues({
      "t-*": { concurrency: 1 },
      "t-big-*": { concurrency: 2 },
      "t-big-one": { concurrency: 3 },
    });
    for (const queue of ["t-a", "t-big-a"]) await enqueue(queue, "run", {});
    const listed = await call("engine::queue::list_topics");
    expect(Object.fromEntries(listed.map(({ name, subscriber_count }) => [name, subscriber_count]))).toEqual({
      default: 10,
      "t-a": 1,
      "t-big-a": 2,
      "t-big-one": 3,
    });
  });

  test("is refused with its * anywhere but at the end", async () => {
    await expect(withQueues({ "*-eu": {} })).rejects.toThrow(/prefix followed by one \*/);
  });

  test("in a trigger is a plain name, and the log says so", async () => {
    const { bind, settle, warnings } = await testEngine();
    bind("durable:subscriber", "run", { topic: "orders.*" });
    await settle();
    expect(warnings).toMatchObject([{ keys: ["topic"], message: expect.stringContaining("no patterns") }]);
  });

  test("replaces what an earlier file declared for a name that it covers", async () => {
    const deploy = deployments();
    await deploy({ "t-a": fifo("user") });
    await (await deploy({ "t-*": {} })).enqueue("t-a", "run", {});
  });
});

test("a queue keeps its settings once the file stops naming it, until one declares others", async () => {
  const deploy = deployments();
  const slow = { rate_limit: { max: 1, per_ms: 60_000 } };
  const first = await deploy({ old: slow });
  for (let index = 0; index < 12; index++) await first.enqueue("old", "run", index);

  const renamed = await deploy({ renamed: slow });
  const runs = renamed.record("run");
  await renamed.clock.advance(150_000);
  expect(runs).toEqual([0, 1, 2]);
  expect(renamed.warnings).toMatchObject([{ queue: "old", in_file: { rate_limit: null } }]);
  await expect(renamed.enqueue("old", "run", 12)).rejects.toThrow(/not in queue_configs/);

  const rest = (await deploy({ old: {} })).record("run");
  await expect.poll(() => rest.length).toBe(9);
});

describe("a backlog joins the groups of new settings", () => {
  /** Runs jobs until none can, and gives their names. It fails a job that overlaps another of its group. */
  function runInGroups({ record }, field) {
    const [finished, busy] = [[], new Set()];
    record("run", async (job) => {
      if (busy.has(job[field] ?? job.name)) finished.push(`${job.name} overlapped`);
      busy.add(job[field] ?? job.name);
      await new Promise(setImmediate);
      busy.delete(job[field] ?? job.name);
      finished.push(job.name);
    });
    return finished;
  }
  const named = (finished, letter) => finished.filter((name) => name.startsWith(letter));

  test("when standard becomes fifo, whatever the state of its jobs", async () => {
    const deploy = deployments();
    const before = await deploy({ q: { max_retries: 1 } });
    const add = (engine, name, options) => engine.enqueue("q", "run", { name, user: name[0] }, options);
    const handler = before.iii.registerFunction("run", () => fail());
    await add(before, "a-dead");
    await expect.poll(() => before.call("engine::queue::dlq_messages", { queue: "q" })).toHaveLength(1);
    handler.unregister();
    await add(before, "a1", { delay_ms: 60_000 });
    await add(before, "a2");
    await add(before, "b1");
    await add(before, "b2", { priority: 9 });
    await before.enqueue("q", "run", { name: "no user" });

    const after = await deploy({ q: fifo("user") });
    await add(after, "a3");
    await add(after, "b3");
    const finished = runInGroups(after, "user");
    await expect.poll(() => finished.length).toBe(4);
    await after.call("iii::queue::redrive", { queue: "q" });
    await after.settle();
    expect([named(finished, "a"), named(finished, "b")]).toEqual([[], ["b1", "b2", "b3"]]);
    await after.clock.advance(60_000);
    await expect.poll(() => named(finished, "a")).toEqual(["a1", "a2", "a3", "a-dead"]);
  });

  test.each(["index", "user"])(
    "when the field goes from %s to user, after a stop amid another change",
    async (first) => {
      const deploy = deployments();
      const jobs = Array.from({ length: 1500 }, (_, index) => ({
        name: `${index % 3}:${index}`,
        user: index % 3,
        index,
      }));
      const before = await deploy({ q: fifo(first) });
      for (const part of [jobs.slice(0, 1000), jobs.slice(1000)]) {
        await before.call("engine::queue::enqueue_batch", {
          jobs: part.map((data) => ({ queue: "q", function_id: "run", data })),
        });
      }
      await deploy({ q: fifo("name") });
      const finished = runInGroups(await deploy({ q: fifo("user") }), "user");
      await expect.poll(() => finished.length, { timeout: 20_000 }).toBeGreaterThanOrEqual(jobs.length);
      const names = jobs.map(({ name }) => name);
      for (const user of ["0", "1", "2"]) expect(named(finished, user)).toEqual(named(names, user));
    },
  );

  test("as do jobs that were committed with state under the old ones", async () => {
    const [before, after] = [await withQueues({ q: {} }), await withQueues({ q: fifo("user") })];
    const request = { queue: "q", function_id: "run", data: { user: 1, name: "relayed" } };
    const relayed = producerOf(before.engine).prepareJob({ ...request, delay_ms: 1000 }, {});
    const finished = runInGroups(after, "user");
    await producerOf(after.engine).submit([relayed]);
    await after.enqueue("q", "run", { user: 1, name: "new" });
    await after.clock.advance(1000);
    await expect.poll(() => finished).toEqual(["relayed", "new"]);
  });

  test("when a subscriber becomes fifo", async () => {
    const { worker, publish, clock, settle } = await testEngine();
    const before = worker();
    before.bind("durable:subscriber", "run", { topic: "t" });
    await settle();
    await before.iii.shutdown();
    for (const message of [1, 2, 3, 4]) await publish("t", message);
    const after = worker();
    const runs = after.record("run", (message, { attempt }) => message === 1 && attempt === 1 && fail());
    after.bind("durable:subscriber", "run", { topic: "t", queue_config: { type: "fifo" } });
    await settle();
    await publish("t", 5);
    await clock.advance(1000);
    expect(runs).toEqual([1, 1, 2, 3, 4, 5]);
  });

  test("but keeps its own when fifo becomes standard", async () => {
    const deploy = deployments();
    const before = await deploy({ q: fifo("user") });
    for (const name of ["old 1", "old 2"]) await before.enqueue("q", "run", { name, user: 1 });
    const after = await deploy({ q: {} });
    const runs = after.record("run", ({ name }) => name === "old 1" && hang());
    await after.enqueue("q", "run", { name: "new", user: 1 });
    await expect.poll(() => runs.map(({ name }) => name)).toEqual(["old 1", "new"]);
    await after.call("iii::queue::purge", { queue: "q" });
    await after.iii.shutdown({ timeoutMs: 0 });
  });
});
