import { z } from "@iii-ts/core";
import { expect, test } from "vitest";
import { testEngine } from "../../../../test-support/test-engine.ts";

const schema = z.object({ email: z.string(), plan: z.string() });
const before = { email: "ada@example.com" };
const after = { ...before, plan: "pro" };

async function withOldValues() {
  const started = await testEngine();
  for (const key of ["replaced", "mended", "deleted"]) await started.set("users", key, before);
  const users = started.iii.scope("users", schema);
  const migrate = async () => {
    await users.set("replaced", after);
    await users.update("mended", [{ type: "set", path: "plan", value: "pro" }]);
    await users.delete("deleted");
    await started.settle();
  };
  return { ...started, users, migrate };
}

test("onChange runs when only the old value does not fit, and is told so", async () => {
  const { users, migrate } = await withOldValues();
  const events = [];
  users.onChange("audit", (event) => events.push(event));
  await migrate();
  const error = { code: "VALIDATION_FAILED", message: expect.stringContaining("plan") };
  const misfit = { old_value: undefined, invalid_old_value: { value: before, error } };
  expect(events).toMatchObject([after, after, null].map((new_value) => ({ ...misfit, new_value })));
});

test("a watch takes in the values that replace those which do not fit", async () => {
  const { users, migrate, errors } = await withOldValues();
  const { values } = await users.watch();
  await migrate();
  expect(Object.fromEntries(values)).toEqual({ replaced: after, mended: after });
  expect(errors).toHaveLength(3);
});
