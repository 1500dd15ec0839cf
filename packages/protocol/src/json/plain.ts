const CHARACTERS = String.raw`[^"\\\0-\x1f]*`;
const STRING = String.raw`"${CHARACTERS}(?:\\(?:["\\/bfnrt]|u[\da-fA-F]{4})${CHARACTERS})*"`;
/** Leaves out those that parsing would refuse or rewrite, such as 1e999, 1.0 and -0. */
const NUMBER = String.raw`(?:0|-?[1-9]\d{0,15}|-0(?=\.))(?:\.\d*[1-9])?`;
const SCALAR = `${STRING}|${NUMBER}|true|false|null`;
const DEPTH = 4;
/** Matching keeps a stack that grows with the text. */
export const LONGEST_PLAIN = 4096;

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
 * that `parseJson` refuses.
 */
export function isPlainJson(text: string): boolean {
  return text.length <= LONGEST_PLAIN && PLAIN_JSON.test(text);
}
