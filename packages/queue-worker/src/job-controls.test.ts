import { deferred } from "@iii-ts/core/protocol";
import { describe, expect, test } from "vitest";
import { fail, hang, restartableEngine, START, testEngine } from "../../../test-support/test-engine.ts";

async function started(q = {}) {
  const t = await testEngine({ queue: { queue_configs: { q } } });
  return { ...t, control: (name, more) => t.call(`iii::queue::${name}`, { queue: "q", ...more }) };
}

test("a job runs at its delay or its time", async () => {
  const { record, enqueue, clock } = await started();
  const times = [];
  record("run", () => times.push(clock.now() - START));
  for (const options of [
    { delay_ms: 5000 },
    { run_at: START + 2000 },
    { run_at: "2030-01-01T01:00:03+01:00" },
    { run_at: 0 },
  ])
    await enqueue("q", "run", 1, options);
  await clock.advance("1m");
  expect(times).toEqual([0, 2000, 3000, 5000]);
});

test("higher priority runs first, from the option or from priority_field, capped at max_priority", async () => {
  const { record, enqueue, settle } = await started({ concurrency: 1, priority_field: "urgency", max_priority: 10 });
  await enqueue("q", "run", { name: "none" });
  await enqueue("q", "run", { name: "ten" }, { priority: 10 });
  await enqueue("q", "run", { name: "three", urgency: 3 });
  await enqueue("q", "run", { name: "capped", urgency: 999 });
  const runs = record("run");
  await settle();
  expect(runs.map(({ name }) => name)).toEqual(["ten", "capped", "three", "none"]);
});

test.each([
  [{ delay_ms: 1, run_at: 1 }, /not both/],
  [{ run_at: "2030-01-01 09:00" }, /with an offset/],
  [{ delay_ms: -1 }, /delay_ms/],
  [{ priority: 256 }, /priority/],
])("the options %j are refused", async (options, message) => {
  const { enqueue } = await started();
  await expect(enqueue("q", "run", 1, options)).rejects.toThrow(message);
});

test("a batch is stored in order, or not at all", async () => {
  const { call, record, settle } = await started();
  const runs = record("run");
  const jobs = [1, 2, 3].map((data) => ({ queue: "q", function_id: "run", data, dedup_key: `k${data % 2}` }));
  await expect(
    call("engine::queue::enqueue_batch", { jobs: [...jobs, { ...jobs[0], queue: "typo" }] }),
  ).rejects.toThrow(/jobs\.3/);
  const { receipts } = await call("engine::queue::enqueue_batch", { jobs });
  await settle();
  expect([runs, receipts[2]]).toEqual([[1, 2], { ...receipts[0], duplicate: true }]);
});

test("no span of per_ms sees more than the rate limit's max", async () => {
  const { record, enqueue, clock } = await started({ rate_limit: { max: 2, per_ms: 1000 } });
  const times = [];
  record("run", () => times.push(clock.now() - START));
  await enqueue("q", "run", 0);
  await clock.advance(900);
  await Promise.all([1, 2, 3, 4].map((n) => enqueue("q", "run", n)));
  await clock.advance("1m");
  expect(times).toEqual([0, 900, 1000, 1900, 2000]);
});

describe("a dedup key", () => {
  test("holds across a restart", async () => {
    const start = restartableEngine();
    const receipts = [];
    for (const n of [1, 2, 3]) receipts.push(await (await start()).enqueue("q", "run", n, { dedup_key: "d" }));
    const last = await start();
    const runs = last.record("run");
    await last.settle();
    expect([runs, new Set(receipts).size]).toEqual([[1], 1]);
  });

  test.each(["done", "dead", "cancel_job", "purge"])("is freed by %s", async (end) => {
    const { record, enqueue, control, settle } = await started({ max_retries: 1 });
    const message_id = await enqueue("q", "run", 1, { dedup_key: "d" });
    if (end === "done" || end === "dead") record("run", () => end === "dead" && fail());
    else await control(end, end === "purge" ? {} : { message_id });
    await settle();
    expect(await enqueue("q", "run", 2, { dedup_key: "d" })).not.toBe(message_id);
  });
});

test("a job shows its status, progress and result, until the result expires", async () => {
  const { record, enqueue, control, clock } = await started({ result_ttl_ms: "10s" });
  const gate = deferred();
  record("run", async (_payload, { job_id, attempt }) => {
    if (attempt === 1) fail();
    await control("report_progress", { message_id: job_id, progress: { percent: 50 } });
    return gate.promise;
  });
  const message_id = await enqueue("q", "run", "input", { keep_result: true });
  const job = () => control("get_job", { message_id });
  await clock.advance(0);
  expect(await job()).toEqual({
    ...{ message_id, queue: "q", function_id: "run", data: "input", enqueued_at: START },
    ...{
      status: "delayed",
      failed_attempts: 1,
      run_at: START + 1000,
      error: expect.objectContaining({ message: "boom" }),
    },
  });
  await clock.advance(1000);
  expect(await job()).toMatchObject({ status: "running", progress: { percent: 50 } });
  gate.resolve([]);
  expect(await control("await_job", { message_id })).toMatchObject({ status: "done", result: [] });
  await clock.advance(9999);
  expect(await job()).toMatchObject({ status: "done" });
  await clock.advance(1);
  expect(await job()).toBeUndefined();
});

describe("await_job", () => {
  test("settles for a thousand jobs that finish at once", async () => {
    const { record, enqueue, control } = await started();
    record("run", (n) => n * 2);
    const numbers = Array.from({ length: 1000 }, (_, n) => n);
    const jobs = numbers.map(async (n) =>
      control("await_job", { message_id: await enqueue("q", "run", n, { keep_result: true }) }),
    );
    expect((await Promise.all(jobs)).map(({ result }) => result)).toEqual(numbers.map((n) => n * 2));
  });

  test("reports a dead job, and fails for one that is unknown, not kept, too slow or cancelled", async () => {
    const { record, enqueue, control, clock } = await started({ max_retries: 1 });
    const awaited = (message_id, more) => control("await_job", { message_id, ...more }).catch(({ code }) => code);
    record("fails", () => fail());
    expect(await awaited(await enqueue("q", "fails", 1, { keep_result: true }))).toMatchObject({
      status: "dead",
      error: { message: "boom" },
    });
    expect(await awaited("unknown")).toBe("JOB_NOT_FOUND");
    expect(await awaited(await enqueue("q", "away", 1))).toBe("RESULT_NOT_KEPT");
    const message_id = await enqueue("q", "away", 1, { keep_result: true });
    const waits = [awaited(message_id, { timeout_ms: 100 }), awaited(message_id)];
    await clock.advance(100);
    await control("cancel_job", { message_id });
    expect(await Promise.all(waits)).toEqual(["AWAIT_TIMEOUT", "JOB_CANCELLED"]);
  });
});

test("cancelling a running job aborts its signal, and it never runs again", async () => {
  const { record, enqueue, control, clock } = await started();
  const signals = [];
  record("run", (_payload, _metadata, { signal }) => signals.push(signal) && hang());
  const message_id = await enqueue("q", "run", 1);
  await clock.advance(0);
  expect([await control("cancel_job", { message_id }), await control("cancel_job", { message_id })]).toEqual([
    { cancelled: true },
    { cancelled: false },
  ]);
  await clock.advance("1h");
  expect(signals.map(({ aborted }) => aborted)).toEqual([true]);
});

test("a paused queue collects; its jobs can be paged and purged", async () => {
  const { record, enqueue, control, call, settle } = await started();
  const runs = record("run");
  void control("pause");
  await Promise.all([1, 2, 3].map((n) => enqueue("q", "run", n)));
  const first = await control("list_jobs", { status: "waiting", limit: 2 });
  const second = await control("list_jobs", { status: "waiting", cursor: first.cursor });
  expect([...first.jobs, ...second.jobs].map(({ data }) => data)).toEqual([1, 2, 3]);
  expect(second.cursor).toBeUndefined();
  expect(await control("purge")).toEqual({ queue: "q", purged: 3 });
  await enqueue("q", "run", 4);
  await settle();
  expect(runs).toEqual([]);
  await control("resume");
  await settle();
  expect(runs).toEqual([4]);
  await expect(call("iii::queue::pause", { queue: "typo" })).rejects.toMatchObject({ code: "QUEUE_NOT_FOUND" });
});

test("the controls reach the jobs of every subscription of a topic", async () => {
  const { bind, publish, call } = await testEngine();
  for (const id of ["a", "b"]) bind("durable:subscriber", id, { topic: "news" });
  await publish("news", 1);
  const page = (cursor) => call("iii::queue::list_jobs", { queue: "news", status: "waiting", cursor });
  const first = await page();
  const jobs = [...first.jobs, ...(await page(first.cursor)).jobs];
  expect(jobs.map(({ function_id }) => function_id)).toEqual(["a", "b"]);
  await call("iii::queue::cancel_job", { queue: "news", message_id: jobs[0].message_id });
  expect(await page()).toEqual({ jobs: [jobs[1]] });
});
