import { inspect } from "node:util";
import { exceedsBytes, noRetryMessage, type RecordedError, stringifyJson } from "@iii-ts/protocol";
import { NoRetryError } from "../errors.ts";
import { throughJson } from "./validation.ts";

const MOST_CAUSES = 10;
const LONGEST_TEXT = 16_384;

function text(value: unknown): string | undefined {
  return typeof value === "string" ? value.slice(0, LONGEST_TEXT) : undefined;
}

/** Data that cannot be stored must not hide the error that carries it. */
function storable(data: unknown): unknown {
  try {
    const copy = throughJson(data);
    return exceedsBytes(stringifyJson(copy), 4 * LONGEST_TEXT) ? undefined : copy;
  } catch {
    return undefined;
  }
}

export function recordError(thrown: unknown, depth = 0): RecordedError {
  const { name, message, code, data, stack, cause } = Object(thrown) as Record<string, unknown>;
  return {
    name: text(name) ?? "Error",
    message: text(message) ?? text(thrown) ?? inspect(thrown, { depth: 1, breakLength: Infinity }),
    code: Number.isFinite(code) ? (code as number) : text(code),
    data: storable(data),
    stack: text(stack),
    cause: cause === undefined || depth === MOST_CAUSES ? undefined : recordError(cause, depth + 1),
  };
}

/** Of the classes, only `NoRetryError` comes back. */
export function reviveError({ message, stack, cause, ...fields }: RecordedError): Error {
  const error = new Error(message, cause && { cause: reviveError(cause) });
  if (fields.name === "NoRetryError") {
    const reason = message.replace(noRetryMessage(""), "");
    Object.assign(Object.setPrototypeOf(error, NoRetryError.prototype), { reason });
  }
  error.stack = stack ?? `${fields.name}: ${message}`;
  return Object.assign(error, fields);
}
