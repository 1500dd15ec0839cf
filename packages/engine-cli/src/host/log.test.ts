import { stripVTControlCharacters } from "node:util";
import { expect, test } from "vitest";
import { lineFormat } from "./log.ts";

const entry = { level: "warn", text: "é\nERROR: \u001b[2J\u009b2J\u2028\u202e", msg: "A worker logged" };
const ESCAPED = String.raw`"text":"é\nERROR: \u001b[2J\u009b2J\u2028\u202e"`;

test.each([
  ["on a terminal", true, `WARN: A worker logged {${ESCAPED}}\n`],
  ["elsewhere", false, `{"level":"warn",${ESCAPED},"msg":"A worker logged"}\n`],
])("users' text is only shown %s", async (_where, isTerminal, expected) => {
  const format = await lineFormat(isTerminal);
  expect(stripVTControlCharacters(format(`${JSON.stringify(entry)}\n`))).toBe(expected);
});
