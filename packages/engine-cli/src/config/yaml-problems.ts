import type { ErrorCode } from "yaml";

const QUOTE_IT = "If this is text, put it in quotes.";
const CHECK_INDENT = 'Check the indentation, and put quotes around a value that holds ": ".';

/** The parser's own messages can quote the file, and so a secret. */
const PROBLEMS: Partial<Record<ErrorCode, string>> = {
  BAD_ALIAS: `A value that starts with * or & refers to an anchor, and this one is not defined. ${QUOTE_IT}`,
  BAD_DQ_ESCAPE: "A backslash in double quotes starts an escape. Use single quotes.",
  BAD_INDENT: "The indentation does not line up, or a bracket is not closed.",
  BAD_SCALAR_START: `A value cannot start with this character. ${QUOTE_IT}`,
  BLOCK_AS_IMPLICIT_KEY: `A key cannot start here. ${CHECK_INDENT}`,
  MISSING_CHAR: "A closing quote or bracket, a comma, a dash, or a colon and the space after it is missing.",
  MULTILINE_IMPLICIT_KEY: "Expected key: value, with a space after the colon.",
  MULTIPLE_DOCS: "A second document starts here. Remove the --- line.",
  TAB_AS_INDENT: "YAML does not allow tabs for indentation. Use spaces.",
  TAG_RESOLVE_FAILED: `A value that starts with ! is a tag, and this one is not known. ${QUOTE_IT}`,
};

export function describeYamlProblem(code: ErrorCode): string {
  return `Invalid YAML. ${PROBLEMS[code] ?? CHECK_INDENT}`;
}

/** What pasting from a web page or a chat leaves behind, and an editor hardly shows. */
const PASTE_DAMAGE: [RegExp, string][] = [
  [/^```/, "This line is a Markdown fence. Remove it, and its partner."],
  [/[\u00A0\u2000-\u200B\u202F\u3000]/, "This line has a non-breaking or invisible space. Retype its spaces."],
  [/[“”‘’]/, "This line has curly quotes. YAML needs straight ones."],
];

export function describePasteDamage(line: string): string | undefined {
  return PASTE_DAMAGE.find(([sign]) => sign.test(line))?.[1];
}
