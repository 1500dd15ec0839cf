import { expect, test } from "vitest";
import { Schedule } from "./schedule.ts";

const [FROM, TO] = [Date.parse("2027-01-01"), Date.parse("2028-01-01")];

test.each([
  ["0 0 9 1-7 * MON", 12],
  ["0 0 9 1-7 * MON 2027", 12],
  ["0 0 9 13 * FRI", 1],
  ["0 0 9 ? * MON", 52],
  ["0 0 9 1 * ?", 12],
  ["0 9 1-7 * MON", 124],
])("%s ticks %i times in 2027, counted forwards and backwards", (expression, count) => {
  const schedule = new Schedule(expression, "UTC", FROM);
  const [forwards, backwards] = [[], []];
  for (let tick = schedule.after(FROM); tick < TO; tick = schedule.after(tick)) forwards.push(tick);
  for (let tick = schedule.latestBy(TO); tick > FROM; tick = schedule.latestBy(tick - 1)) backwards.unshift(tick);
  expect([forwards.length, backwards]).toEqual([count, forwards]);
});
