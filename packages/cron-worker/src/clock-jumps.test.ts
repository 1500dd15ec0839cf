import { expect, test } from "vitest";
import { restartableEngine, START } from "../../../test-support/test-engine.ts";

const SECOND = 1000;
const HOUR = 3600 * SECOND;
const DAY = 24 * HOUR;

/** Runs an engine on the same files from each time for each while, and gives the ticks of each run in seconds. */
async function ticksOver(expression, stints) {
  const restart = restartableEngine();
  const runs = [];
  const warnings = [];
  for (const [from, forMs] of stints) {
    const t = await restart({ now: START + from });
    const ticks = t.record("tick");
    t.bind("cron", "tick", { expression });
    await t.clock.advance(forMs);
    runs.push(ticks.map(({ scheduled_time }) => (Date.parse(scheduled_time) - START) / SECOND));
    warnings.push(...t.warnings.map(({ message }) => message));
  }
  return { runs, warnings };
}

test("after a clock that was a day ahead, a schedule resumes at once, says so, and repeats nothing", async () => {
  const { runs, warnings } = await ticksOver("* * * * * *", [
    [0, 2 * SECOND],
    [DAY, 2 * SECOND],
    [4 * SECOND, 2 * SECOND],
    [DAY - SECOND, 4 * SECOND],
  ]);
  expect(runs).toEqual([
    [1, 2],
    [86_400, 86_401, 86_402],
    [4, 5, 6],
    [86_399, 86_403],
  ]);
  expect(warnings).toEqual([expect.stringMatching(/clock is behind/)]);
});

test("a schedule that was first held under a wrong clock starts from the right one", async () => {
  const { runs } = await ticksOver("0 * * * *", [
    [DAY, SECOND],
    [SECOND, 2 * HOUR],
  ]);
  expect(runs).toEqual([[], [3600, 7200]]);
});

test("a clock that is set back a little repeats no tick", async () => {
  const { runs } = await ticksOver("* * * * * *", [
    [0, 5 * SECOND],
    [2 * SECOND, 5 * SECOND],
  ]);
  expect(runs.flat()).toEqual([1, 2, 3, 4, 5, 6, 7]);
});

test("a clock that is set back by hours repeats no set time, and pauses an interval for an hour at most", async () => {
  const stints = [
    [0, 4 * HOUR],
    [HOUR, 4 * HOUR],
  ];
  const inHours = async (expression) =>
    (await ticksOver(expression, stints)).runs.map((run) => run.map((time) => time / 3600));
  expect(await inHours("0 1-5 * * *")).toEqual([[1, 2, 3, 4], [5]]);
  expect(await inHours("0 * * * *")).toEqual([
    [1, 2, 3, 4],
    [2, 5],
  ]);
});
