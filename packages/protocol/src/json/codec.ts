import { LIMITS } from "../limits/limits.ts";
import { restoreLongIntegers, stringifyLongIntegers } from "./long-integers.ts";
import { survey } from "./survey.ts";

/** Valid JSON. Adapters store it as it is and never parse it. */
export type JsonText = string;

export type JsonObject = Record<string, unknown>;

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Room for the levels that messages and events put around a value. */
export const ENVELOPE_NESTING = 16;

/** Throws unless JSON can carry `value` whole, within the nesting limit. `name` starts the path in the message. */
export function checkValue(value: unknown, wrapperLevels = 0, name?: string): void {
  survey(value, LIMITS.nesting + wrapperLevels, name);
}

/** Completes `JSON.parse(text)`, which gave `rough`: checks it, and restores the integers that it rounded. */
export function refineJson(rough: unknown, text: string): unknown {
  return survey(rough, LIMITS.nesting + ENVELOPE_NESTING).hasLongNumber ? restoreLongIntegers(rough, text) : rough;
}

/** `JSON.parse` that keeps long integers exact, as bigints. */
export function parseJson(text: JsonText): unknown {
  return refineJson(JSON.parse(text), text);
}

/** `JSON.stringify` that also writes bigints. What JSON cannot express at the top level becomes `null`. */
export function stringifyJson(value: unknown, indent?: number): JsonText {
  try {
    return JSON.stringify(value, null, indent) ?? "null";
  } catch (error) {
    if (!(error instanceof TypeError && error.message.includes("BigInt"))) throw error;
    return stringifyLongIntegers(value, indent);
  }
}
