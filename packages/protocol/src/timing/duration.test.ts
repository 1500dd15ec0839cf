import { expect, test } from "vitest";
import { toMilliseconds } from "./duration.ts";

test.each([
  [0, 0],
  [0.2, 1],
  ["250", 250],
  ["1.1s", 1100],
  ["90 seconds", 90_000],
  ["5m", 300_000],
  ["3d", 259_200_000],
  [Infinity, Infinity],
])("%j is %d ms", (given, expected) => expect(toMilliseconds(given)).toBe(expected));

test.each([-1, "-1s", "", "1M", "1h30m", "soon", "1".repeat(200), Number.NaN, null, undefined, true])(
  "%j is no length of time",
  (given) => expect(toMilliseconds(given)).toBeNaN(),
);
