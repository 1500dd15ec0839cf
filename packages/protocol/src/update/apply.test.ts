import { describe, expect, test } from "vitest";
import { applyUpdateOps } from "./apply.ts";
import cases from "./update-cases.json";

const atomic = { skipFailed: false, maxValueBytes: 1_000_000 };
const increment = (before, by) => applyUpdateOps(before, [{ type: "increment", path: "", by }], atomic);

describe.each(cases)("$name", (known) => {
  const before = "before" in known ? JSON.stringify(known.before) : undefined;

  test("gives iii's result with skipFailed", () => {
    const { after, errors } = applyUpdateOps(before, known.ops, { ...atomic, skipFailed: true });
    expect(JSON.parse(after)).toEqual(known.after);
    expect(errors.map(({ op_index, code }) => ({ op_index, code }))).toEqual(known.error_codes);
  });

  test("is all or nothing by default", () => {
    const { after, errors } = applyUpdateOps(before, known.ops, atomic);
    expect(errors).toHaveLength(known.error_codes.length);
    if (errors.length > 0) expect(after).toBe(before);
    else expect(JSON.parse(after)).toEqual(known.after);
  });
});

test.each([
  ["9007199254740991", 2, "9007199254740993"],
  ["9007199254740993", -2, "9007199254740991"],
  ["1152921504606847000", 1, "1152921504606847001"],
  ["0", 9223372036854775807n, "9223372036854775807"],
  ["18446744073709551614", 1, "18446744073709551615"],
])("%s + %s is exactly %s", (before, by, after) => {
  expect(increment(before, by).after).toBe(after);
});

test.each([
  ["18446744073709551615", 1],
  ["-9223372036854775808", -1],
])("%s + %s leaves 64 bits", (before, by) => {
  expect(increment(before, by)).toMatchObject({ after: before, errors: [{ code: "increment.not_number" }] });
});

test("untouched long integers and __proto__ fields survive", () => {
  const before = '{"__proto__":{"a":1},"id":18446744073709551615}';
  const { after } = applyUpdateOps(before, [{ type: "set", path: "n", value: 1 }], atomic);
  expect(after).toBe('{"__proto__":{"a":1},"id":18446744073709551615,"n":1}');
});

test("the same ops give the same result twice", () => {
  const ops = [
    { type: "set", path: "list", value: [] },
    { type: "append", path: "list", value: 1 },
  ];
  applyUpdateOps(undefined, ops, atomic);
  expect(applyUpdateOps(undefined, ops, atomic).after).toBe('{"list":[1]}');
});

test("a result over a limit is refused", () => {
  const grow = [{ type: "append", value: "defgh" }];
  expect(() => applyUpdateOps('"abc"', grow, { ...atomic, maxValueBytes: 9 })).toThrow(
    /10 bytes and max_value_bytes is 9/,
  );
  const deepest = JSON.parse("[".repeat(128) + "]".repeat(128));
  expect(() => applyUpdateOps("{}", [{ type: "set", path: "a", value: deepest }], atomic)).toThrow(/128 levels/);
});
