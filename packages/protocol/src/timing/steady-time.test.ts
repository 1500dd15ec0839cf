import { expect, test } from "vitest";
import { PROBATION_MS, SteadyTime } from "./steady-time.ts";

const START = Date.parse("2030-01-01T00:00:00Z");
const DAY_MS = 86_400_000;

function machine() {
  const at = { wall: START, running: 0, uptime: 5000 };
  const jumps = [];
  const sources = { wall: () => at.wall, running: () => at.running, uptime: () => at.uptime };
  const time = new SteadyTime(sources, (jump) => jumps.push(jump));
  /** Moves the named readings, and gives the time since the start. */
  const move = (ms, ...names) => {
    for (const name of names) at[name] += ms;
    return time.now() - START;
  };
  return {
    jumps,
    pass: (ms) => move(ms, "wall", "running", "uptime"),
    set: (ms) => move(ms, "wall"),
    sleep: (ms) => move(ms, "wall", "uptime"),
  };
}

test.each([DAY_MS, -DAY_MS])("a step of %d ms that is corrected changes nothing", (ms) => {
  const { jumps, pass, set } = machine();
  expect([set(ms), pass(3000), set(-ms), pass(PROBATION_MS)]).toEqual([0, 3000, 3000, 3000 + PROBATION_MS]);
  expect(jumps.map(({ fate }) => fate)).toEqual(["ignored", "undone"]);
});

test.each([DAY_MS, -DAY_MS])("a step of %d ms that lasts is followed", (ms) => {
  const { jumps, pass, set } = machine();
  expect([set(ms), pass(PROBATION_MS - 1), pass(1)]).toEqual([0, PROBATION_MS - 1, ms + PROBATION_MS]);
  expect(jumps.at(-1)).toEqual({ byMs: ms, fate: "followed" });
});

test.each([DAY_MS, -DAY_MS])("a slip of %d ms does not ride on the probation of an earlier step", (ms) => {
  const { pass, set } = machine();
  set(5000);
  pass(PROBATION_MS - 1000);
  set(ms);
  expect(pass(2000)).toBe(PROBATION_MS + 1000 + (ms > 0 ? 5000 : 0));
  set(-ms);
  expect(pass(PROBATION_MS)).toBe(2 * PROBATION_MS + 1000 + 5000);
});

test("a step that is mostly taken back is followed as far as it lasted, and so is each of several", () => {
  const { pass, set } = machine();
  expect([set(DAY_MS), set(5000 - DAY_MS), set(5000)]).toEqual([0, 0, 0]);
  expect([pass(PROBATION_MS), pass(PROBATION_MS)]).toEqual([PROBATION_MS + 5000, 2 * PROBATION_MS + 10_000]);
});

test("sleep is followed at once, and a small correction passes unremarked", () => {
  const { jumps, set, sleep } = machine();
  expect([sleep(DAY_MS), set(-500)]).toEqual([DAY_MS, DAY_MS - 500]);
  expect(jumps).toEqual([{ byMs: DAY_MS, fate: "followed" }]);
});
