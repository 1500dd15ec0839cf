import fc from "fast-check";
import { expect, test } from "vitest";
import { checkValue, parseJson, stringifyJson } from "./codec.ts";
import { encodeValue } from "./stored-value.ts";

test.each([
  "9007199254740993",
  "-9223372036854775808",
  '{"__proto__":{"id":18446744073709551615},"toJSON":"x","isLosslessNumber":true,"text":"123n"}',
  '[1152921504606846976,[],{},null,0.30000000000000004,1e+300,"\\ud800"]',
])("%s comes back unchanged", (text) => {
  expect(stringifyJson(parseJson(text))).toBe(text);
});

test("any JSON beside a long integer comes back unchanged", () => {
  const roundTrips = fc.property(fc.json({ stringUnit: "binary" }), (json) => {
    const text = `[${json},9007199254740993]`;
    expect(stringifyJson(parseJson(text))).toBe(text);
  });
  fc.assert(roundTrips, { seed: 1, numRuns: 300 });
});

test("a number that JavaScript sent stays a number", () => {
  expect(parseJson(JSON.stringify([2 ** 60, 1e20]))).toEqual([2 ** 60, 1e20]);
});

test("what cannot be written back is refused", () => {
  const nested = (levels) => "[".repeat(levels) + "]".repeat(levels);
  expect(() => parseJson("[1e400]")).toThrow(/not finite/);
  expect(() => parseJson(nested(100_000))).toThrow(/128 levels/);
  expect(encodeValue(JSON.parse(nested(128)), 1000)).toBe(nested(128));
  expect(() => encodeValue(JSON.parse(nested(129)), 1000)).toThrow(/128 levels/);
});

test("size is counted in UTF-8 bytes", () => {
  expect(encodeValue("éé", 6)).toBe('"éé"');
  expect(() => encodeValue("ééé", 6)).toThrow(/8 bytes/);
});

test("indentation is the same with and without a long integer", () => {
  expect(stringifyJson({ ids: [1] }, 2)).toBe('{\n  "ids": [\n    1\n  ]\n}');
  expect(stringifyJson({ ids: [1n] }, 2)).toBe('{\n  "ids": [\n    1\n  ]\n}');
});

test("a value is checked as its toJSON presents it", () => {
  const model = { parent: {}, toJSON: () => ({ id: 1 }) };
  model.parent = model;
  expect(encodeValue(model, 100)).toBe('{"id":1}');
  expect(() => checkValue({ toJSON: () => Number.NaN })).toThrow("not finite");
});

test("the levels of a wrapper can be allowed for", () => {
  const wrapped = JSON.parse(`${"[".repeat(129)}${"]".repeat(129)}`);
  expect(() => checkValue(wrapped)).toThrow("128 levels");
  expect(() => checkValue(wrapped, 1)).not.toThrow();
});

test("millions of digits in a string do not hinder a long integer", () => {
  const value = { id: 2n ** 60n + 1n, text: "1".repeat(8_000_000) };
  expect(stringifyJson(parseJson(stringifyJson(value))) === stringifyJson(value)).toBe(true);
});

test("long digits inside a string, a fraction or an exponent are left alone", () => {
  const text = '["\\\\","\\" 9007199254740993",0.12345678901234568,1.2345678901234568e+300,9007199254740993]';
  expect(parseJson(text)).toEqual([...JSON.parse(text).slice(0, -1), 9007199254740993n]);
});
