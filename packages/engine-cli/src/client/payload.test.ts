import { expect, test } from "vitest";
import { buildPayload } from "./payload.ts";

test("pairs are JSON where they parse, and override the keys of the base", () => {
  const pairs = ["n=1", 'text="1"', "word=a=b", "empty=", "zip=007", "list=[1]", "id=9007199254740993"];
  expect(buildPayload('{"n":0,"kept":true}', pairs)).toEqual({
    kept: true,
    n: 1,
    text: "1",
    word: "a=b",
    empty: "",
    zip: "007",
    list: [1],
    id: 9007199254740993n,
  });
});

test("__proto__ is a key like any other", () => {
  expect(JSON.stringify(buildPayload(undefined, ["__proto__={}"]))).toBe('{"__proto__":{}}');
});

test.each([
  ["{secret:1}", [], /^The payload is not valid JSON(?!.*secret)/],
  ["[1]", ["a=1"], /JSON object/],
  [undefined, ["a=1", "b"], /Argument 2 .* not key=value/],
])("%j with %j is refused", (json, pairs, message) => {
  expect(() => buildPayload(json, pairs)).toThrow(message);
});
