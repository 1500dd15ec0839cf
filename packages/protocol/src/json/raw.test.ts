import { expect, test } from "vitest";
import { rawJson, toValue } from "./raw.ts";

test("a raw field that comes last stays text, and the others are parsed", () => {
  const request = toValue(rawJson('{"key":9007199254740993,"value":{"a":1,"value":[2]}}'), "value");
  expect(request).toStrictEqual({ key: 9007199254740993n, value: rawJson('{"a":1,"value":[2]}') });
});

test.each([
  '{"key":"k","value":1,"ttl_ms":5}',
  '{"key":{"a":1,"value":2}}',
  '{"key":{"a":1,"value":2},"value":3}',
  '[{"a":1,"value":2}]',
  '{"key":",\\"value\\":1"}',
  '{"key":"k","value": 1.0}',
  '"text"',
])("any other request is parsed whole: %s", (text) => {
  expect(toValue(rawJson(text), "value")).toStrictEqual(JSON.parse(text));
});
