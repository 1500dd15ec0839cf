import { EngineError } from "../errors/errors.ts";
import { exceedsBytes } from "../limits/limits.ts";
import { checkValue, type JsonText } from "./codec.ts";
import { toJsonText } from "./raw.ts";

/** The text to store for a state value or a job's payload, if it is within the limits. It may be `RawJson`. */
export function encodeValue(value: unknown, maxBytes: number, limitName = "max_value_bytes"): JsonText {
  checkValue(value);
  const text = toJsonText(value);
  if (!exceedsBytes(text, maxBytes)) return text;
  throw new EngineError(
    "VALUE_TOO_LARGE",
    `The value is ${Buffer.byteLength(text)} bytes and ${limitName} is ${maxBytes}. Split it, or store it elsewhere and keep a reference.`,
  );
}
