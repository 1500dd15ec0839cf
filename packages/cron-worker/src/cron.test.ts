import "@iii-ts/adapter-memory";
import { EngineBuilder } from "@iii-ts/core";
import { expect, test } from "vitest";
import { fail, hang, restartableEngine, testEngine } from "../../../test-support/test-engine.ts";

function schedule(worker, config, handler) {
  const ticks = worker.record("tick", handler);
  const trigger = worker.bind("cron", "tick", config);
  return { ticks, trigger, times: () => ticks.map(({ scheduled_time }) => scheduled_time.slice(5, 19)) };
}

test("a tick carries iii's payload", async () => {
  const t = await testEngine();
  const { ticks } = schedule(t, { expression: "30 * * * * *" });
  await t.clock.advance("1m");
  const [{ id }] = (await t.call("engine::registered-triggers::list")).registered_triggers;
  const time = "2030-01-01T00:00:30+00:00";
  expect(ticks).toEqual([{ trigger: "cron", job_id: id, scheduled_time: time, actual_time: time }]);
});

test.each([
  [{ expression: "0 9 * * *" }, ["01-01T09:00:00", "01-02T09:00:00"]],
  [{ expression: "0  0/30 9 1 * *" }, ["01-01T09:00:00", "01-01T09:30:00"]],
  [{ expression: "5 0 0 ? * WED 2030" }, ["01-02T00:00:05"]],
  [{ expression: "0 0 0 * * * 2029" }, []],
  [{ expression: "0 9 * * 2", timezone: "Asia/Kolkata" }, ["01-01T03:30:00"]],
])("%j", async (config, expected) => {
  const t = await testEngine();
  const { times } = schedule(t, config);
  await t.clock.advance("2d");
  expect([times(), t.errors]).toEqual([expected, []]);
});

test("a daily time runs once on the night that clocks go back", async () => {
  const t = await testEngine({ now: "2030-11-03T00:00:00Z" });
  const { times } = schedule(t, { expression: "30 1 * * *", timezone: "America/New_York" });
  await t.clock.advance("2d");
  expect(times()).toEqual(["11-03T05:30:00", "11-04T06:30:00"]);
});

test.each([
  ["30 2,14 * * *", "2030-03-31", ["03-31T01:00:00", "03-31T12:30:00"]],
  ["30 2,14 * * *", "2030-10-27", ["10-27T00:30:00", "10-27T13:30:00"]],
  ["0,30 2 * * *", "2030-03-31", ["03-31T01:00:00"]],
  ["30 2-3 * * *", "2030-10-27", ["10-27T00:30:00", "10-27T02:30:00"]],
  ["*/30 2 * * *", "2030-10-27", ["10-27T00:30:00", "10-27T01:00:00", "10-27T01:30:00"]],
])("%s across the clock change of %s", async (expression, now, expected) => {
  const t = await testEngine({ now });
  const { times } = schedule(t, { expression, timezone: "Europe/Paris" });
  await t.clock.advance("20h");
  expect(times()).toEqual(expected);
});

test("replicas share each tick", async () => {
  const t = await testEngine();
  const replicas = [t, t.worker(), t.worker()].map((worker) => schedule(worker, { expression: "* * * * *" }));
  await t.clock.advance("3m");
  expect(replicas.flatMap(({ times }) => times()).sort()).toEqual([
    "01-01T00:01:00",
    "01-01T00:02:00",
    "01-01T00:03:00",
  ]);
});

test("after downtime the latest missed tick runs once, and a tick cut short runs again", async () => {
  const start = restartableEngine();
  const before = await start();
  schedule(before, { expression: "0 * * * *" }, hang);
  await before.clock.advance("1h");
  const after = await start({ now: "2030-01-01T05:30:00Z" });
  const { times } = schedule(after, { expression: "0 * * * *" });
  await after.clock.advance("30m");
  expect(times()).toEqual(["01-01T01:00:00", "01-01T05:00:00", "01-01T06:00:00"]);
});

test("an unregistered schedule is forgotten", async () => {
  const t = await testEngine();
  const { trigger, times } = schedule(t, { expression: "0 * * * *" });
  await t.settle();
  trigger.unregister();
  await t.clock.advance("90m");
  t.bind("cron", "tick", { expression: "0 * * * *" });
  await t.clock.advance("30m");
  expect(times()).toEqual(["01-01T02:00:00"]);
});

test("a failing tick is retried, then dead-lettered", async () => {
  const t = await testEngine();
  schedule(t, { expression: "0 * * * *" }, () => fail());
  await t.clock.advance("61m");
  expect(await t.call("engine::queue::dlq_messages", { topic: "cron:tick" })).toMatchObject([{ retries: 3 }]);
});

test.each([
  [{}, /expression/],
  [{ expression: "* * *" }, /five, six or seven/],
  [{ expression: "0 0 30 2 *" }, /no date matches/],
  [{ expression: "2031-01-01T00:00:00" }, /not a cron expression/],
  [{ expression: "* * * * *", timezone: "Mars/Olympus" }, /IANA/],
])("%j is refused", async (config, message) => {
  const t = await testEngine();
  schedule(t, config);
  await t.settle();
  expect(t.errors.map((error) => error.message)).toEqual([expect.stringMatching(message)]);
});

test("without a state worker the engine does not start", async () => {
  await expect(new EngineBuilder().addWorker("iii-cron").build()).rejects.toThrow(/List an iii-state/);
});
