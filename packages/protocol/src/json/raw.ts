import { type JsonText, parseJson, stringifyJson } from "./codec.ts";

const TEXT: unique symbol = Symbol.for("iii-ts.raw-json");

/** Stored text on its way to a socket, never parsed. Valid as a whole payload or result, not inside one. */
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

export function toValue(value: unknown): unknown {
  const text = textOf(value);
  return text === undefined ? value : parseJson(text);
}
