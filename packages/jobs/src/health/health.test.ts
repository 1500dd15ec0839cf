import { expect, test } from "vitest";
import "../../../../test-support/limited-adapters.ts";
import { fail, hang, testEngine } from "../../../../test-support/test-engine.ts";

const inboxOf = async (engine, wanted = "q") =>
  (await engine.call("engine::queue::overview", {})).inboxes.find(({ name }) => name === wanted);
const times = (count, work) => Promise.all(Array.from({ length: count }, (_, n) => work(n)));
const withQueue = (q, more) => testEngine({ queue: { queue_configs: { q }, ...more } });

test("each absent function has its own count, behind served jobs and while its jobs are delayed", async () => {
  const t = await withQueue({ concurrency: 1 });
  t.record("slow", hang);
  await times(100, (n) => t.enqueue("q", "slow", n));
  await times(50, (n) => t.enqueue("q", "absent", n));
  await t.enqueue("q", "later", 1, { delay_ms: 86_400_000 });
  expect(await inboxOf(t)).toMatchObject({
    served: true,
    lacks_worker: true,
    faults: [
      { code: "no_worker", severity: "error", function_id: "absent", waiting: 50, is_sampled: false },
      { code: "no_worker", severity: "warning", function_id: "later", waiting: 0, delayed: 1 },
    ],
  });
  await times(200, (n) => t.enqueue("q", "absent", n));
  expect((await inboxOf(t)).faults[0]).toMatchObject({ waiting: 151, is_sampled: true });
});

test("a queue is failing for as long as jobs await a retry, however many succeeded", async () => {
  const t = await testEngine();
  const runs = t.record("f", (n) => n === 20 && runs.length === 21 && fail("RETRY_AFTER 300000: busy"));
  await times(21, (n) => t.enqueue("q", "f", n));
  await t.clock.advance("4m");
  expect((await inboxOf(t)).faults).toMatchObject([{ code: "retrying", error: expect.stringContaining("busy") }]);
  await t.clock.advance("61s");
  expect(await inboxOf(t)).toMatchObject({ state: "served", faults: [] });
  await t.clock.advance("30s");
  expect(await inboxOf(t)).toMatchObject({ state: "idle" });
});

test("old dead letters are not behind until they have waited long since their redrive", async () => {
  const t = await withQueue({ concurrency: 1, max_retries: 1, timeout_ms: 3_600_000 });
  const runs = t.record("f", () => (runs.length <= 3 ? fail() : hang()));
  await times(3, (n) => t.enqueue("q", "f", n));
  await t.clock.advance("6m");
  expect((await inboxOf(t)).faults).toMatchObject([{ code: "dead_letters", may_block: false }]);
  await t.call("iii::queue::redrive", { queue: "q" });
  expect(await inboxOf(t)).toMatchObject({ waiting: 2, behind: false, faults: [] });
  await t.clock.advance("6m");
  expect(await inboxOf(t)).toMatchObject({ behind: true, faults: [{ code: "behind" }] });
});

test("a binding without a worker is a warning, then an error, and tells when only its trigger is gone", async () => {
  const t = await testEngine();
  const holder = t.worker();
  holder.record("audit");
  holder.bind("durable:subscriber", "audit", { topic: "q" });
  await t.settle();
  t.crash(holder.iii);
  await t.settle();
  expect((await inboxOf(t)).faults).toMatchObject([{ code: "no_worker", severity: "warning", reason: "not_held" }]);
  t.record("audit");
  await t.publish("q", 1);
  expect((await inboxOf(t)).faults).toMatchObject([{ severity: "error", reason: "replaced", waiting: 1 }]);
});

test("where jobs cannot be listed, the latest attempts tell a failing queue from one that stands still", async () => {
  const t = await withQueue({ backoff_ms: 600_000 }, { adapter: "limited" });
  t.record("f", () => fail());
  await Promise.all([t.enqueue("q", "f", 1), t.enqueue("q", "absent", 2)]);
  await t.settle();
  expect((await inboxOf(t)).faults).toMatchObject([{ code: "retrying" }]);
  await t.clock.advance("31s");
  expect((await inboxOf(t)).faults).toMatchObject([{ code: "retrying" }, { code: "backlog" }]);
});

test("a backend without counts is never called healthy", async () => {
  const t = await testEngine();
  t.record("f");
  await t.enqueue("q", "f", 1);
  Object.defineProperty(t.engine.backends.find(({ kind }) => kind === "queue").adapter, "inspect", {
    value: undefined,
  });
  expect(await inboxOf(t)).toMatchObject({ state: "unknown", faults: [] });
});

test("a job that was delayed for long is not behind the moment that it is due", async () => {
  const t = await withQueue({ concurrency: 1, timeout_ms: 86_400_000 });
  t.record("f", hang);
  await times(2, (n) => t.enqueue("q", "f", n, { delay_ms: 3_600_000 }));
  await t.clock.advance("61m");
  expect(await inboxOf(t)).toMatchObject({ waiting: 1, faults: [] });
  await t.clock.advance("5m");
  expect((await inboxOf(t)).faults).toMatchObject([{ code: "behind", severity: "error" }]);
});

test.each([
  ["state", { scope: "old" }, { scope: "new" }],
  ["cron", { expression: "0 9 * * *" }, { expression: "0 10 * * *" }],
])("after a deploy changes a %s trigger, nobody is told to start its worker", async (type, before, after) => {
  const t = await testEngine();
  for (const config of [before, after]) {
    const release = t.worker();
    release.record("audit");
    release.bind(type, "audit", config);
    await t.settle();
    if (config === before) t.crash(release.iii);
  }
  await t.settle();
  const { verdict, inboxes } = await t.call("engine::queue::overview");
  const faulty = inboxes.filter(({ faults }) => faults.length > 0);
  expect(verdict.state).toBe("warning");
  expect(faulty).toMatchObject([
    {
      filter: before,
      removable: true,
      faults: [{ label: "Replaced", remedy: expect.stringContaining("remove this") }],
    },
  ]);
  await t.call("iii::queue::remove_binding", { binding_id: faulty[0].binding_id });
  expect((await t.call("engine::queue::overview")).verdict.state).toBe("healthy");
});
