import { expect, onTestFinished, test, vi } from "vitest";
import { Logger } from "./logger.ts";
import { withTrace } from "./trace.ts";

test("an entry is one line of JSON with the current trace, whatever its data", () => {
  const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  const logger = new Logger(undefined, "mailer");
  withTrace({ traceparent: "00-abc-def-01" }, () => logger.warn("two\nlines %s", { error: new Error("boom") }));
  logger.warn("long", { id: 1n });
  expect(warn.mock.calls.join()).not.toContain("\n");
  expect(warn.mock.calls.map(([line]) => JSON.parse(line))).toMatchObject([
    {
      message: "two\nlines %s",
      service_name: "mailer",
      trace_id: "abc",
      data: { error: expect.stringContaining("boom") },
    },
    { message: "long", data: "{ id: 1n }" },
  ]);
});
