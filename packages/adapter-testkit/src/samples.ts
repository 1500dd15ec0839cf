import type { JsonText } from "@iii-ts/core";

/** JSON that some backend or driver is known to change when it parses what it should only carry. */
export const AWKWARD_JSON: readonly JsonText[] = [
  "[]",
  "{}",
  '{"list":[],"map":{},"both":[[],{}]}',
  "null",
  '{"gap":[1,null,3],"none":null}',
  "false",
  "0",
  '""',
  '"007"',
  "123456789012345",
  "9007199254740993",
  '{"min":-9223372036854775808,"max":18446744073709551615}',
  "0.30000000000000004",
  '{"__proto__":{"admin":true},"constructor":1}',
  '{"z":1,"a":2,"!":"long"}',
  '"nul \\u0000, lone \\ud800, quote \\", slash / \\\\, line \\n"',
  '"é ～ 😀 NOSCRIPT"',
  `${"[".repeat(100)}${"]".repeat(100)}`,
];

/** Names that some backend takes as a pattern, a number, a separator or the same as another of them. */
export const AWKWARD_NAMES: readonly string[] = [
  ...["a", "A", "a ", "a_c", "abc", "a%", "a*", "a?", "a#", "a[b]", "a\\", "a.b", "a:b", "a/b", "a\nb", "a'\"b"],
  ...["{a}", "{a}b", "{}", "007", "7", "7.0", "__proto__", "amq.x", "\u00e9", "e\u0301", "～", "😀", "\u{10ffff}"],
];

/** Pairs that become equal when their halves are joined by a common separator. */
export const AMBIGUOUS_PAIRS: readonly (readonly [string, string])[] = ["", ":", ".", "/"].flatMap((separator) => [
  [`x${separator}y`, "zz"] as const,
  separator ? (["x", `y${separator}zz`] as const) : (["x", "yzz"] as const),
]);

/** A name of exactly `bytes` in UTF-8. Two of them differ only in `last`. */
export function nameOfSize(bytes: number, last: string): string {
  const wide = "語".repeat(Math.floor((bytes - 1) / 3));
  return wide + last.padStart(bytes - Buffer.byteLength(wide), "x");
}

export function jsonOfSize(bytes: number): JsonText {
  return `"${"".padEnd(bytes - 2, "0123456789abcdefg")}"`;
}

/** `count` names that sort in the order made. */
export function numbered(prefix: string, count: number): string[] {
  return Array.from({ length: count }, (_, index) => `${prefix}${String(index).padStart(4, "0")}`);
}
