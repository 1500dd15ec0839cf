import type { InvocationError } from "@iii-ts/sdk";
import { Failure, type FailureKind } from "../failure.ts";
import { printable } from "../terminal/text.ts";

const KINDS = new Map<string | undefined, FailureKind>([
  ["deserialization_error", "usage"],
  ["queue_not_set", "usage"],
  ["message_id_not_set", "usage"],
  ["QUEUE_NOT_FOUND", "notFound"],
  ["RUN_NOT_FOUND", "notFound"],
  ["STEP_NOT_FOUND", "notFound"],
  ["ENGINE_UNREACHABLE", "unreachable"],
  ["NOT_APPLIED", "notReady"],
  ["SHUTTING_DOWN", "notReady"],
  ["OUTCOME_UNKNOWN", "outcomeUnknown"],
]);

export function bareMessage({ code, message }: InvocationError): string {
  return message.slice(`${code}: `.length);
}

/** Any other error from a built-in function is a refusal, after which nothing has changed. */
function kindOf({ code, reason }: InvocationError): FailureKind {
  if (code === "invocation_failed") return "failed";
  if ((code === "CONNECTION_LOST" || code === "SHUT_DOWN") && reason === "NOT_APPLIED") return "unreachable";
  return KINDS.get(code) ?? KINDS.get(reason) ?? "refused";
}

/** For the errors of a connection and of the engine's own functions. */
export function failureOfCall(error: InvocationError): Failure {
  return new Failure(printable(bareMessage(error)), kindOf(error));
}
