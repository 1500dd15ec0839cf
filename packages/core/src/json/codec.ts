import { parse as parseExactly, stringify as stringifyExactly } from "lossless-json";
import { EngineError } from "../errors.ts";
import { exceedsBytes, LIMITS } from "../limits.ts";

/** Valid JSON. Adapters store it as it is and never parse it. */
export type JsonText = string;

export type JsonObject = Record<string, unknown>;

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Room for the levels that messages and events put around a value. */
const ENVELOPE_NESTING = 16;

interface Survey {
  hasLongNumber: boolean;
}

/** Throws on what cannot be written back. The depth limit bounds the recursion, and ends a cycle. */
function survey(value: unknown, levelsLeft: number, found: Survey): void {
  if (typeof value === "number") {
    if (Math.abs(value) <= Number.MAX_SAFE_INTEGER) return;
    if (!Number.isFinite(value)) {
      throw new EngineError("INVALID_NUMBER", "A number is not finite as a 64-bit float. Send it as a string.");
    }
    found.hasLongNumber = true;
  } else if (typeof value === "object" && value !== null) {
    if (levelsLeft === 0) {
      throw new EngineError(
        "NESTING_TOO_DEEP",
        `The value nests deeper than the limit of ${LIMITS.nesting} levels, or contains itself. Flatten it.`,
      );
    }
    const { toJSON } = value as JsonObject;
    if (typeof toJSON === "function") survey(toJSON.call(value), levelsLeft - 1, found);
    else if (Array.isArray(value)) for (const item of value) survey(item, levelsLeft - 1, found);
    else for (const name in value) survey((value as JsonObject)[name], levelsLeft - 1, found);
  }
}

/** Throws unless `value` has only finite numbers and is within the nesting limit. */
export function checkValue(value: unknown, wrapperLevels = 0): void {
  survey(value, LIMITS.nesting + wrapperLevels, { hasLongNumber: false });
}

/** A number where JavaScript prints the same digits back, so only integers that it would alter become bigints. */
export function parseNumber(literal: string): number | bigint {
  const number = Number(literal);
  const isAltered = !Number.isSafeInteger(number) && /^-?\d+$/.test(literal) && String(number) !== literal;
  return isAltered ? BigInt(literal) : number;
}

/** Completes `JSON.parse(text)`, which gave `rough`: checks it, and restores the integers that it rounded. */
export function refineJson(rough: unknown, text: string): unknown {
  const found = { hasLongNumber: false };
  survey(rough, LIMITS.nesting + ENVELOPE_NESTING, found);
  if (!found.hasLongNumber) return rough;
  return parseExactly(text, null, { parseNumber, onDuplicateKey: ({ newValue }) => newValue });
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
    return stringifyExactly(value, null, indent) ?? "null";
  }
}

/** The text to store for a state value or a job's payload, if it is within the limits. */
export function encodeValue(value: unknown, maxBytes: number, limitName = "max_value_bytes"): JsonText {
  checkValue(value);
  const text = stringifyJson(value);
  if (!exceedsBytes(text, maxBytes)) return text;
  throw new EngineError(
    "VALUE_TOO_LARGE",
    `The value is ${Buffer.byteLength(text)} bytes and ${limitName} is ${maxBytes}. Split it, or store it elsewhere and keep a reference.`,
  );
}
