import { expect, test } from "vitest";
import { describeFailure } from "./failure.ts";

test("a password in a URL is hidden", () => {
  const error = new Error("Cannot reach amqp://app:p@ss/word@broker:5672 or redis://:secret@cache");
  expect(describeFailure(error)).toBe("Cannot reach amqp://app:***@broker:5672 or redis://:***@cache");
});

test("a programming error keeps its stack", () => {
  expect(describeFailure(new TypeError("x is not a function"))).toContain("failure.test.ts");
});
