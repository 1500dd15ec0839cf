import { expect, test } from "vitest";
import { connectRaw } from "../support/clients.ts";
import { engineForSuite } from "../support/processes.ts";

// Requests within the size limits that could cost far more memory than their size.
const engine = engineForSuite(() => ({ nodeArgs: ["--max-old-space-size=256"] }));

const at = '"scope":"s","key":"k"';
const listOf = (item, count) => `[${`${item},`.repeat(count - 1)}${item}]`;

test("a long integer beside a large text is stored exactly", async () => {
  const raw = await connectRaw(engine);
  const value = `{"id":${2n ** 60n + 1n},"text":"${"x".repeat(8_000_000)}"}`;
  await raw.call("state::set", `{${at},"value":${value}}`);
  expect((await raw.call("state::get", `{${at}}`)).includes(value)).toBe(true);
});

test("brackets and commas inside a string count for nothing", async () => {
  const raw = await connectRaw(engine);
  const value = JSON.stringify(["\\", `"${"[,".repeat(3_000_000)}`]);
  expect(await raw.call("state::set", `{"scope":"s","key":"text","value":${value}}`)).toMatch(/new_value/);
});

test.each([
  ["a million ops", listOf("0", 1_000_000), /at most 10000 items/],
  [
    "the most ops, each with a long path of numbers",
    listOf(`{"type":"merge","path":${listOf("0", 400)}}`, 10_000),
    /ops\.0\.path/,
  ],
  ["ten million empty ops", listOf("{}", 10_000_000), /MESSAGE_TOO_LARGE.*objects and arrays/],
  ["nearly two million empty ops", listOf("{}", 1_999_000), /at most 10000 items/],
  ["thirty million numbers", listOf("0", 30_000_000), /MESSAGE_TOO_LARGE/],
])("an update with %s is refused", async (_, ops, refusal) => {
  const raw = await connectRaw(engine);
  expect(await raw.call("state::update", `{${at},"ops":${ops}}`)).toMatch(refusal);
});
