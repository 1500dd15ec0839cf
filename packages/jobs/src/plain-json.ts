const CHARACTERS = String.raw`[^"\\\0-\x1f]*`;
const STRING = String.raw`"${CHARACTERS}(?:\\(?:["\\/bfnrt]|u[\da-fA-F]{4})${CHARACTERS})*"`;
const SCALAR = String.raw`${STRING}|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null`;
const DEPTH = 4;
/** Matching keeps a stack that grows with the text. */
const LONGEST = 4096;

function listOf(open: string, item: string, close: string): string {
  return `${open}(?:${item}(?:,(?!${close})|(?=${close})))*${close}`;
}

function valueWithin(depth: number): string {
  if (depth === 0) return `(?:${SCALAR})`;
  const inner = valueWithin(depth - 1);
  return `(?:${SCALAR}|${listOf("\\[", inner, "\\]")}|${listOf("\\{", `${STRING}:${inner}`, "\\}")})`;
}

const PLAIN_JSON = new RegExp(`^${valueWithin(DEPTH)}$`);

/**
 * Recognises short, shallow JSON with no white space, several times faster than parsing it. It is never true of a text
 * that is not JSON.
 */
export function isPlainJson(text: string): boolean {
  return text.length <= LONGEST && PLAIN_JSON.test(text);
}
