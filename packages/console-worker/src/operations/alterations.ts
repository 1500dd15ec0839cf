import { stringifyJson } from "@iii-ts/core/protocol";
import { clip } from "./excerpt.ts";
import { ROOM } from "./room.ts";

const TOKEN = /\\.|"|:|-?\d[\d.eE+-]*/g;

/** The colons and numbers of valid JSON. */
function* tokensOutsideStrings(json: string): Generator<string> {
  let isInString = false;
  for (const [token] of json.matchAll(TOKEN)) {
    if (token === '"') isInString = !isInString;
    else if (!isInString) yield token;
  }
}

/** Without the point and the exponent, which rounding cannot change by themselves. */
function significantDigits(literal: string): string {
  return /[1-9](\d*[1-9])?/.exec(literal.replace(/[eE].*/, "").replace(".", ""))?.[0] ?? "";
}

/** Says what would be lost if `value` were stored for the `text` that it was parsed from. */
export function alterationOf(text: string, value: unknown): string | undefined {
  let fields = 0;
  for (const token of tokensOutsideStrings(text)) {
    if (token === ":") fields++;
    // Integers stay exact.
    else if (/[.eE]/.test(token) && significantDigits(token) !== significantDigits(String(Number(token)))) {
      return `The number ${clip(token, ROOM.line)} would be rounded to ${Number(token)}. To keep every digit, put it in quotes.`;
    }
  }
  for (const token of tokensOutsideStrings(stringifyJson(value))) if (token === ":") fields--;
  return fields > 0 ? "An object has two fields of the same name, and only the later one would be kept." : undefined;
}
