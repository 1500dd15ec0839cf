import { expect, test } from "vitest";
import { testEngine } from "../../../../test-support/test-engine.ts";

const increment = (key) => ({ type: "update", scope: "s", key, ops: [{ type: "increment", path: "n", by: 1 }] });

test("an idempotency record keeps no large values, and its replay says so", async () => {
  const { engine, call, set, get } = await testEngine();
  await set("s", "large", { text: "x".repeat(200_000) });
  const request = { idempotency_key: "once", writes: [increment("large"), increment("small")] };
  const first = await call("state::transaction", request);
  expect(first.writes[0].new_value).toEqual(await get("s", "large"));
  const { adapter } = engine.backends.find(({ kind }) => kind === "state");
  expect((await adapter.get("__iii__/idempotency", "once")).length).toBeLessThan(500);
  expect(await call("state::transaction", request)).toEqual({
    writes: [{ values_omitted: true, version: first.writes[0].version }, first.writes[1]],
    receipts: [],
    replayed: true,
  });
});
