import { expect, test } from "vitest";
import { testEngine } from "../../../../test-support/test-engine.ts";

const IN_ORDER = ["", "a", "a%", "a_b", "b", "\uff5e", "😀"];

async function filled() {
  const started = await testEngine();
  await Promise.all(IN_ORDER.toReversed().map((key) => started.set("s", key, key)));
  return started;
}

test("lists are in UTF-8 key order, and a prefix is literal", async () => {
  const { call } = await filled();
  expect(await call("state::list", { scope: "s" })).toEqual(IN_ORDER);
  expect(await call("state::list_keys", { scope: "s" })).toEqual({ keys: IN_ORDER });
  expect(await call("state::list", { scope: "s", prefix: "a_" })).toEqual(["a_b"]);
  expect(await call("state::list", { scope: "unknown", prefix: null })).toEqual([]);
});

test("a scan gives every entry once, with its version", async () => {
  const { call } = await filled();
  const entries = [];
  let cursor;
  do {
    const page = await call("state::scan", { scope: "s", limit: 1, cursor });
    entries.push(...page.entries);
    cursor = page.cursor;
  } while (cursor);
  expect(entries.map(({ key }) => key)).toEqual(IN_ORDER);
  expect(entries[1]).toEqual({ key: "a", ...(await call("state::get_entry", { scope: "s", key: "a" })) });
  await expect(call("state::scan", { scope: "s", cursor: "?" })).rejects.toThrow(/Not a cursor/);
});

test("list_groups has neither emptied scopes nor the engine's own", async () => {
  const { call, set, bind } = await testEngine();
  bind("state", "any", {});
  await Promise.all([
    set("b", "k", 1),
    set("a", "k", 1),
    set("gone", "k", 1),
    call("state::delete", { scope: "gone", key: "k" }),
  ]);
  expect(await call("state::list_groups", {})).toEqual({ groups: ["a", "b"] });
});

test("a list over the message limit points to paging, which works", async () => {
  const { call, set } = await testEngine();
  for (let i = 0; i < 5; i++) await set("s", `k${i}`, "x".repeat(7_000_000));
  await expect(call("state::list", { scope: "s" })).rejects.toThrow(/MESSAGE_TOO_LARGE.*state::scan/);
  const page = await call("state::scan", { scope: "s" });
  expect([page.entries.length, typeof page.cursor]).toEqual([2, "string"]);
});
