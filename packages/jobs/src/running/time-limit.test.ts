import { expect, test } from "vitest";
import { ManualClock } from "../../../testing/src/manual-clock.ts";
import { limitTime } from "./time-limit.ts";

/** When an attempt with a limit of 100 s ends, if its worker reports turns at these seconds. */
function endsAt(placeInLine, turns, load = placeInLine) {
  const clock = new ManualClock(0, 0);
  const peer = { load: placeInLine };
  let endedAt;
  limitTime(clock, peer, 100_000, () => {
    endedAt = clock.now() / 1000;
  });
  for (const second of turns)
    clock.after(second * 1000, () => Object.assign(peer, { latestTurn: { at: clock.now(), load } }));
  while (clock.step(1e9));
  return endedAt;
}

test("an attempt's time starts again with each turn, within the limits of all calls in the line", () => {
  const endless = Array.from({ length: 100 }, (_, turn) => turn * 60);
  expect({
    unblocked: endsAt(3, []),
    third: endsAt(3, [60, 120], 1),
    firstOfThree: endsAt(1, [60, 120], 3),
    alone: endsAt(1, endless),
    endless: endsAt(3, endless),
  }).toEqual({ unblocked: 100, third: 220, firstOfThree: 220, alone: 100, endless: 300 });
});

test("an attempt that began on another engine has only the rest of its time", () => {
  const clock = new ManualClock(70_000, 0);
  const endedAt = [];
  for (const startedAt of [0, -50_000])
    limitTime(clock, { load: 1 }, 100_000, () => endedAt.push(clock.now()), startedAt);
  while (clock.step(1e9));
  expect(endedAt).toEqual([71_000, 100_000]);
});

test("after a stall of its own, the engine reads its sockets before it ends an attempt", () => {
  let now = 0;
  const timers = [];
  const ended = [];
  const clock = { now: () => now, after: (_ms, callback) => timers.push(callback) };
  limitTime(clock, { load: 1 }, 5000, ({ code }) => ended.push([now, code]));
  for (now of [20_000, 40_000]) timers.shift()();
  expect(ended).toEqual([[40_000, "JOB_TIMEOUT"]]);
});
