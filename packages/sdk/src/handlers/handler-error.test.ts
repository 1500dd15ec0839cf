import { expect, test } from "vitest";
import { describeThrown } from "./handler-error.ts";

test("an error that only gathers others is described by them", () => {
  const attempts = ["::1", "127.0.0.1"].map((host) => new Error(`connect ECONNREFUSED ${host}:5432`));
  const refused = Object.assign(new AggregateError(attempts), { code: "ECONNREFUSED" });
  expect(describeThrown(refused)).toMatchObject({
    code: "invocation_failed",
    reason: "ECONNREFUSED",
    message: "connect ECONNREFUSED ::1:5432; connect ECONNREFUSED 127.0.0.1:5432",
  });
});
