import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { defineFunction } from "@iii-ts/sdk";
import { describe, expect, onTestFinished, test } from "vitest";
import { fail, hang, restartableEngine, START, testEngine } from "../../../test-support/test-engine.ts";

const DAY_MS = 86_400_000;
const withQueue = (q) => testEngine({ queue: { queue_configs: { q } } });

/** Gives a function that stops the last engine, and starts one with these settings of `q` on the same files. */
function deployments() {
  const file_path = mkdtempSync(join(tmpdir(), "iii-ts-"));
  onTestFinished(() => rmSync(file_path, { recursive: true, force: true }));
  const restart = restartableEngine();
  return (q) => restart({ queue: { adapter: { name: "file", config: { file_path } }, queue_configs: { q } } });
}

/** Runs `work` for a second of the test clock, and gives the second in which each job started, by its name. */
function startsOf({ record, engine: { clock } }) {
  const [starts, since] = [{}, clock.now()];
  record("work", ({ name }) => {
    starts[name] = Math.floor((clock.now() - since) / 1000);
    return new Promise((resolve) => clock.after(1000, resolve));
  });
  return starts;
}

/** A name's first letter is its tenant, and its second its region. */
async function enqueueAll({ enqueue }, ...names) {
  for (const name of names) await enqueue("q", "work", { name, tenant: name[0], region: name[1] });
}

describe("per_key", () => {
  test("gives a tenant's first job the next turn, behind any backlog", async () => {
    const engine = await withQueue({ concurrency: 1, per_key: { field: "tenant" } });
    await enqueueAll(engine, "a1", "a2", "a3", "a4", "b1", "c1", "b2");
    const starts = startsOf(engine);
    await engine.clock.advance(10_000);
    expect(Object.keys(starts)).toEqual(["a1", "b1", "c1", "a2", "b2", "a3", "a4"]);
  });

  test("holds each key to its concurrency and its rate, within the queue's own", async () => {
    const per_key = { field: "tenant", concurrency: 2, rate_limit: { max: 3, per_ms: 5000 } };
    const engine = await withQueue({ per_key, concurrency: 3 });
    await enqueueAll(engine, "a1", "a2", "a3", "a4", "b1", "b2");
    const starts = startsOf(engine);
    await engine.clock.advance(10_000);
    expect(starts).toEqual({ a1: 0, b1: 0, a2: 0, b2: 1, a3: 1, a4: 5 });
  });

  test("counts a retry as a start, and frees the slot during its backoff", async () => {
    const per_key = { field: "tenant", concurrency: 1, rate_limit: { max: 2, per_ms: 5000 } };
    const engine = await withQueue({ per_key });
    await enqueueAll(engine, "a1", "a2");
    const starts = [];
    engine.record("work", ({ name }) => starts.push([name, engine.clock.now() - START]) === 1 && fail());
    await engine.clock.advance(10_000);
    expect(starts).toEqual([
      ["a1", 0],
      ["a2", 0],
      ["a1", 5000],
    ]);
  });

  test("keeps the order of FIFO groups, also where one spans keys", async () => {
    const per_key = { field: "tenant", concurrency: 1 };
    const engine = await withQueue({ type: "fifo", message_group_field: "region", per_key });
    await enqueueAll(engine, "ax", "ay", "by", "bz");
    const starts = startsOf(engine);
    await engine.clock.advance(10_000);
    expect(starts).toEqual({ ax: 0, bz: 0, ay: 1, by: 2 });
  });

  test('refuses a payload without the field, and takes 7 and "7" for one key', async () => {
    const { enqueue, record, settle } = await withQueue({ per_key: { field: "tenant", concurrency: 1 } });
    for (const data of [{}, { tenant: null }, 7]) {
      await expect(enqueue("q", "work", data)).rejects.toMatchObject({ reason: "KEY_MISSING", message: /"tenant"/ });
    }
    const runs = record("work", hang);
    for (const tenant of [7, "7", 8]) await enqueue("q", "work", { tenant });
    await settle();
    expect(runs).toEqual([{ tenant: 7 }, { tenant: 8 }]);
  });

  test.each([
    [{}, /per_key.field/],
    [{ field: "t", concurrency: 0 }, /per_key.concurrency/],
    [{ field: "t", rate_limit: { max: 1 } }, /per_ms/],
    [{ field: "t", limit: 1 }, /limit/],
  ])("%j is refused", (per_key, message) => expect(withQueue({ per_key })).rejects.toThrow(message));

  const by = (field, concurrency = 1) => ({ per_key: { field, concurrency } });
  test.each([
    ["added", {}, by("tenant"), { ax: 0, ay: 1, bx: 0 }],
    ["given another field", by("tenant"), by("region"), { ax: 0, ay: 0, bx: 1 }],
    ["given a field that the jobs lack", by("tenant"), by("plan"), { ax: 0, ay: 1, bx: 2 }],
    ["raised", by("tenant"), by("tenant", 2), { ax: 0, ay: 0, bx: 0 }],
    ["removed", by("tenant"), { concurrency: 1 }, { ax: 0, ay: 1, bx: 2 }],
  ])("applies to the backlog when it is %s", async (_, before, after, expected) => {
    const deploy = deployments();
    await enqueueAll(await deploy(before), "ax", "ay", "bx");
    const engine = await deploy(after);
    const starts = startsOf(engine);
    await engine.clock.advance(10_000);
    expect(starts).toEqual(expected);
  });
});

describe("history", () => {
  const history = async ({ call }, filter) =>
    (await call("iii::queue::list_history", { queue: "q", ...filter })).jobs.map(({ data }) => data);

  test("keeps a job with each attempt, through a redrive and a restart, until its time is over", async () => {
    const deploy = deployments();
    const first = await deploy({ history: "7d", max_retries: 2 });
    const runs = first.record("work", () => (runs.length < 3 ? fail(`down ${runs.length}`) : "sent"));
    const address = { queue: "q", message_id: await first.enqueue("q", "work", 1, { tags: ["order:1"] }) };
    await first.clock.advance(5000);
    expect((await first.call("iii::queue::list_history", { queue: "q" })).jobs).toMatchObject([{ status: "dead" }]);
    await first.call("iii::queue::redrive", { queue: "q" });
    await first.settle();

    const second = await deploy({ history: "7d" });
    await second.clock.advance(7 * DAY_MS - 1);
    const failed = (message) => ({ code: "invocation_failed", message });
    const at = (ms) => ({ started_at: START + ms, ended_at: START + ms });
    const job = await second.call("iii::queue::get_job", address);
    expect(job).toMatchObject({ status: "done", result: "sent", tags: ["order:1"], finished_at: START + 5000 });
    expect(job.attempts).toEqual([
      { attempt: 1, ...at(0), error: failed("down 1") },
      { attempt: 2, ...at(1000), error: failed("down 2") },
      { attempt: 1, ...at(5000) },
    ]);
    expect(await history(second, { tags: ["order:1"] })).toEqual([1]);
    await second.clock.advance(1);
    expect([await second.call("iii::queue::get_job", address), await history(second)]).toEqual([undefined, []]);
  });

  test("finds jobs by function and by all the tags asked, latest first", async () => {
    const engine = await withQueue({ history: "1h" });
    const charge = defineFunction("charge", { queue: "q" });
    for (const id of ["charge", "ship"]) engine.record(id);
    for (const [data, [id, ...tags]] of [
      ["charge", "a", "eu"],
      ["ship", "a"],
      ["charge", "b", "eu"],
      ["ship"],
    ].entries()) {
      await engine.enqueue("q", id, data, { tags });
      await engine.clock.advance(1);
    }
    expect(await history(engine)).toEqual([3, 2, 1, 0]);
    expect(await history(engine, { function_id: "ship" })).toEqual([3, 1]);
    expect(await history(engine, { tags: ["eu", "a"], limit: 1 })).toEqual([0]);
    const typed = [];
    for await (const { data } of engine.iii.history(charge, { tags: ["a"] })) typed.push(data);
    expect(typed).toEqual([0]);
    await expect(history(engine, { queue: "typo" })).rejects.toMatchObject({ code: "QUEUE_NOT_FOUND" });
    await expect(history(engine, { cursor: "x" })).rejects.toThrow(/cursor/);
  });

  test.each([["a"], [[""]], [["\0"]], [["x".repeat(201)]], [[1]], [Array(17).fill("a")]])(
    "refuses the tags %j",
    async (tags) => {
      await expect((await withQueue({})).enqueue("q", "work", 1, { tags })).rejects.toThrow(/tags/);
    },
  );

  test("refuses a time that lacks its unit", () => expect(withQueue({ history: 7 })).rejects.toThrow(/such as.*7d/));

  test("has the tags of a job from a transaction", async () => {
    const engine = await withQueue({ history: "1h" });
    engine.record("work");
    await engine.iii.transaction((tx) => void tx.enqueue(defineFunction("work", { queue: "q" }), 1, { tags: ["a"] }));
    await engine.settle();
    expect(await history(engine, { tags: ["a"] })).toEqual([1]);
  });

  test("records the latest hundred attempts, each with a short message", async () => {
    const { record, enqueue, call, clock } = await withQueue({ history: "1h", max_retries: 101, backoff_ms: 0 });
    record("work", () => fail("x".repeat(5000)));
    const message_id = await enqueue("q", "work", 1);
    await clock.advance(1);
    const { attempts } = await call("iii::queue::get_job", { queue: "q", message_id });
    expect([attempts.length, attempts[0].attempt, attempts[99].error.message.length]).toEqual([100, 2, 500]);
  });
});
