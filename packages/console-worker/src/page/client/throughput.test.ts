import { expect, test } from "vitest";
import { Throughput } from "./throughput.ts";

const attempts = (counts) => ({ done: 0, retry: 0, dead: 0, ...counts });

test("rates come from each engine's totals, and do not jump when one goes or comes back", () => {
  const throughput = new Throughput();
  for (const [now, done] of [
    [0, { a: 100, b: 1000 }],
    [2000, { a: 120 }],
    [2001, { a: 121 }],
    [4000, { b: 1000, c: 4 }],
  ]) {
    const attempts_by_engine = Object.fromEntries(
      Object.entries(done).map(([id, count]) => [id, attempts({ done: count })]),
    );
    const other = { name: "other", attempts_by_engine: { b: attempts({ retry: now / 1000 }) } };
    throughput.record({ now, inboxes: [{ name: "q", attempts_by_engine }, other] });
  }
  expect(throughput.samples({ name: "q" }).map(({ done }) => done)).toEqual([10, 2]);
  expect(throughput.recent()).toEqual({ done: 6, retry: 1, dead: 0 });
});
