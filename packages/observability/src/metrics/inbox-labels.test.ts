import { expect, test } from "vitest";
import { InboxLabels } from "./inbox-labels.ts";

test("a released queue leaves its name to a new one, and never to one that was summed", () => {
  const labels = new InboxLabels();
  const queue = (name) => ({ kind: "queue", name: String(name) });
  for (let index = 0; index <= 100; index++) labels.of(queue(index));
  expect(labels.release(queue(0))).toBe(false);
  expect(labels.of(queue(100))).toEqual({ kind: "queue", overflow: "true" });
  expect(labels.of(queue("new"))).toEqual({ kind: "queue", queue: "new" });
  expect(labels.release(queue(100))).toBe(true);
});
