import { describe, expect, test } from "vitest";
import { restartableEngine, testEngine } from "../../../test-support/test-engine.ts";

/** Starts workers that hold schedules of one function, and notes the day and time of each report. */
async function reports(t) {
  const times = [];
  const start = async (...configs) => {
    const worker = t.worker();
    worker.record("report", ({ scheduled_time }) => void times.push(scheduled_time.slice(8, 16)));
    for (const config of configs) worker.bind("cron", "report", config);
    await t.settle();
    return async () => {
      await worker.iii.shutdown();
      await t.settle();
    };
  };
  return { times, start };
}

const AT_TWO = { expression: "0 2 * * *" };
const AT_THREE = { expression: "0 3 * * *" };

describe.each([
  ["expression", AT_THREE],
  ["time zone", { ...AT_TWO, timezone: "Atlantic/Azores" }],
])("a schedule with a new %s", (_what, moved) => {
  test.each([
    ["rolling", true],
    ["stop-then-start", false],
  ])("gives one report a night through a %s deploy, its rollback and a second try", async (_how, isRolling) => {
    const t = await testEngine({ now: "2030-01-01T09:00:00Z" });
    const { times, start } = await reports(t);
    let stop = await start(AT_TWO);
    for (const config of [moved, AT_TWO, moved]) {
      await t.clock.advance("1d");
      const stopOld = stop;
      if (!isRolling) await stopOld();
      stop = await start(config);
      await t.clock.advance("1m");
      if (isRolling) await stopOld();
    }
    await t.clock.advance("1d");
    expect(times).toEqual(["02T02:00", "03T03:00", "04T02:00", "05T03:00"]);
  });
});

test("a canary that was taken back has missed nothing when it returns", async () => {
  const t = await testEngine({ now: "2030-01-01T09:00:00Z" });
  const { times, start } = await reports(t);
  await start(AT_TWO);
  await (await start(AT_THREE))();
  await t.clock.advance("1d");
  await start(AT_THREE);
  expect(times).toEqual(["02T02:00"]);
});

test("a replica that restarts in the middle of a deploy does not undo the replacement", async () => {
  const t = await testEngine({ now: "2030-01-01T09:00:00Z" });
  const { times, start } = await reports(t);
  const stops = [await start(AT_TWO)];
  await start(AT_THREE);
  stops.push(await start(AT_TWO));
  for (const stop of stops) await stop();
  await t.clock.advance("1d");
  await start(AT_TWO);
  expect(times).toEqual(["02T03:00"]);
});

test("two schedules of one worker both catch up after it was away", async () => {
  const t = await testEngine();
  const { times, start } = await reports(t);
  await (await start(AT_TWO))();
  await (await start(AT_THREE, AT_TWO))();
  await t.clock.advance("9h");
  await start(AT_TWO, AT_THREE);
  await t.clock.advance("1d");
  expect(times.sort()).toEqual(["01T02:00", "01T03:00", "02T02:00", "02T03:00"]);
});

test("two workers with a schedule each both keep firing, and each catches up", async () => {
  const t = await testEngine();
  const { times, start } = await reports(t);
  const stops = [await start(AT_TWO), await start(AT_THREE)];
  await t.clock.advance("9h");
  for (const [index, config] of [AT_TWO, AT_THREE].entries()) {
    await stops[index]();
    await t.clock.advance("1d");
    await start(config);
  }
  expect(times.sort()).toEqual(["01T02:00", "01T03:00", "02T02:00", "02T03:00", "03T02:00", "03T03:00"]);
});

test("a replacement is remembered across restarts of the engine", async () => {
  const restart = restartableEngine();
  const seen = [];
  for (const config of [AT_TWO, AT_THREE, AT_TWO]) {
    const t = await restart();
    const { times, start } = await reports(t);
    await start(config);
    await t.clock.advance("1d");
    seen.push(...times);
  }
  expect(seen).toEqual(["01T02:00", "02T03:00", "03T02:00"]);
});
