import ms from "ms";

/** Milliseconds, or a text such as `"90s"`, `"12h"` or `"3d"`. */
export type Duration = number | string;

/** About 30 years, which keeps every sum of times exact in any store. */
export const LONGEST_DURATION_MS: number = 10 ** 12;

export const EXPECTED_DURATION = "Expected milliseconds, or a length of time such as 90s, 12h or 7d.";

/** Whole milliseconds, or `NaN` for what is no length of time. A negative one is none. */
export function toMilliseconds(given: unknown): number {
  // The library reads 1M as a minute, where its author may mean a month.
  const isText = typeof given === "string" && /[^M]$/.test(given);
  const value = isText ? Math.round(ms(given as ms.StringValue)) : given;
  return typeof value === "number" && value >= 0 ? Math.ceil(value) : Number.NaN;
}
