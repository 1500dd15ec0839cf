import { expect, test } from "vitest";
import { Throughput } from "./throughput.ts";

const inbox = (more, attempts) => ({
  ...{ name: "q", kind: "queue", collecting: true, paused: false, waiting: 0, delayed: 0, dead: 0, ...more },
  attempts: { done: 0, retry: 0, dead: 0, ...attempts },
});

test("rates come from the differences of totals, also across a restart", () => {
  const throughput = new Throughput();
  for (const [now, done] of [
    [0, 100],
    [2000, 120],
    [2001, 121],
    [4000, 4],
  ]) {
    throughput.record({ now, inboxes: [inbox({}, { done }), inbox({ name: "other" }, { retry: now / 1000 })] });
  }
  expect(throughput.samples(inbox({})).map(({ done }) => done)).toEqual([10, 2]);
  expect(throughput.recent()).toEqual({ done: 6, retry: 1, dead: 0 });
});
