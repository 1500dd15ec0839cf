import { EngineError, notApplied, outcomeUnknown } from "@iii-ts/core";
import { codeOf, messageOf } from "@iii-ts/core/protocol";

/** The other engine found fault with the request itself, so sending it again cannot help. */
const REFUSALS = new Set([
  "UNSUPPORTED",
  "VALUE_TOO_LARGE",
  "NESTING_TOO_DEEP",
  "INVALID_NUMBER",
  "INVALID_NAME",
  "NAME_TOO_LONG",
  "deserialization_error",
]);

/** It turned the call away without starting it. */
const TURNED_AWAY = new Set(["SHUTTING_DOWN", "OVERLOADED", "function_not_found"]);

/** A failed call, as an adapter reports it. A write that is not known to have been refused may have been applied. */
export function asAdapterError(error: unknown, location: string, isWrite: boolean): EngineError {
  const code = codeOf(error) ?? "";
  const message = `The engine at ${location}: ${messageOf(error)}`;
  if (REFUSALS.has(code)) return new EngineError(code, message, { cause: error });
  const isUnapplied = !isWrite || TURNED_AWAY.has(code) || Object(error).reason === "NOT_APPLIED";
  return isUnapplied ? notApplied(message, error) : outcomeUnknown(message, error);
}

/** Whether the other engine, or its adapter, does not have the function that was called. */
export function isAbsent(error: unknown): boolean {
  return codeOf(error) === "UNSUPPORTED" || codeOf(Object(error).cause) === "function_not_found";
}
