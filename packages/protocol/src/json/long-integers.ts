import { randomUUID } from "node:crypto";

// JavaScript's JSON functions know no bigints, so each passes through them as a string that starts with a mark.

/** Never leaves this file, so no text of a user's holds it. */
const MARK = randomUUID();
const MARKED = new RegExp(`"${MARK}(-?\\d+)"`, "g");
/** An escape, a quote, or an integer that is long enough to lose digits. One of over 309 is not finite, and refused. */
const TOKEN = /\\.|"|(?<![\d.eE+-])-?\d{16,309}(?![\d.eE])/g;

/** A number where JavaScript prints the same digits back, so only integers that it would alter become bigints. */
export function parseNumber(literal: string): number | bigint {
  const number = Number(literal);
  const isAltered = !Number.isSafeInteger(number) && /^-?\d+$/.test(literal) && String(number) !== literal;
  return isAltered ? BigInt(literal) : number;
}

function unmark(value: unknown): unknown {
  if (typeof value === "string") return value.startsWith(MARK) ? BigInt(value.slice(MARK.length)) : value;
  if (typeof value !== "object" || value === null) return value;
  const children = value as Record<string | number, unknown>;
  for (const name of Array.isArray(value) ? value.keys() : Object.keys(value)) children[name] = unmark(children[name]);
  return value;
}

/** Gives `rough`, which is what `JSON.parse` made of `text`, or a copy with the integers that it rounded restored. */
export function restoreLongIntegers(rough: unknown, text: string): unknown {
  let marked = "";
  let copied = 0;
  let isInString = false;
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (token === '"') isInString = !isInString;
    else if (!isInString && typeof parseNumber(token) === "bigint") {
      marked += `${text.slice(copied, index)}"${MARK}${token}"`;
      copied = index + token.length;
    }
  }
  return marked ? unmark(JSON.parse(marked + text.slice(copied))) : rough;
}

export function stringifyLongIntegers(value: unknown, indent?: number): string {
  const marked = JSON.stringify(value, (_, each) => (typeof each === "bigint" ? MARK + each : each), indent);
  return marked.replace(MARKED, "$1");
}
