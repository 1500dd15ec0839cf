import { type JsonObject, type JsonText, parseJson, stringifyJson } from "./codec.ts";
import { isPlainJson } from "./plain.ts";

const TEXT: unique symbol = Symbol.for("iii-ts.raw-json");

/** Text on its way between a socket and a store, never parsed. Valid as a whole payload or result, not inside one. */
export interface RawJson {
  readonly [TEXT]: JsonText;
}

export function rawJson(text: JsonText): RawJson {
  return { [TEXT]: text };
}

function textOf(value: unknown): JsonText | undefined {
  return (value as Partial<RawJson> | null | undefined)?.[TEXT];
}

export function toJsonText(value: unknown): JsonText {
  return textOf(value) ?? stringifyJson(value);
}

/** An object's field named `rawField` is left as `RawJson`, if it comes last and is plain. */
export function toValue(value: unknown, rawField?: string): unknown {
  const text = textOf(value);
  if (text === undefined) return value;
  return (rawField && parseAround(text, rawField)) || parseJson(text);
}

/** In valid JSON, the label can only name a field. One that is further in is followed by more than a value. */
function parseAround(text: JsonText, field: string): JsonObject | undefined {
  const label = `,"${field}":`;
  const start = text.indexOf(label);
  const last = text.slice(start + label.length, -1);
  if (start < 0 || !isPlainJson(last)) return undefined;
  const fields = parseJson(`${text.slice(0, start)}}`) as JsonObject;
  fields[field] = rawJson(last);
  return fields;
}
