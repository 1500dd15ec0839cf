import { expect, it } from "vitest";
import { inSequence } from "./in-sequence.ts";

it.each([1, 7, 100, 101, 500])("sorts 101 jobs through a window of %i", async (window) => {
  const shuffled = Array.from({ length: 101 }, (_, at) => (at * 37) % 101);
  async function* scan() {
    for (const sequence of shuffled) yield [{ id: `job-${sequence}`, sequence }];
  }
  const sorted = [];
  for await (const page of inSequence(scan, window)) {
    expect(page.length).toBeLessThanOrEqual(window);
    sorted.push(...page.map(({ sequence }) => sequence));
  }
  expect(sorted).toEqual(shuffled.toSorted((left, right) => left - right));
});
