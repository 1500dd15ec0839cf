import { codeOf, fromErrorBody, messageOf, type TriggerRegistrationResult, toErrorBody } from "@iii-ts/protocol";
import { InvocationError } from "./errors.ts";

/** A failure that this client finds by itself. */
export interface Failure {
  code: string;
  message: string;
}

export const CONNECTION_LOST: Failure = { code: "CONNECTION_LOST", message: "The connection to the engine was lost." };
export const SHUT_DOWN: Failure = { code: "SHUT_DOWN", message: "shutdown() was called on this client." };

export function neverSent({ code, message }: Failure, functionId: string): InvocationError {
  const explained = `${message} The call was never sent, so it is safe to repeat.`;
  return new InvocationError({ code, message: explained, reason: "NOT_APPLIED", function_id: functionId });
}

export function unanswered({ code, message }: Failure, functionId: string): InvocationError {
  const explained = `${message} The call was sent, and its outcome is unknown.`;
  return new InvocationError({ code, message: explained, reason: "OUTCOME_UNKNOWN", function_id: functionId });
}

export function unsendable(error: unknown): Failure {
  return { code: codeOf(error) ?? "serialization_error", message: messageOf(error) };
}

/** From the `error` of a frame, or from the problem that made a frame unreadable. */
export function fromEngine(body: unknown, functionId?: string): InvocationError {
  return new InvocationError({ ...toErrorBody(fromErrorBody(body)), function_id: functionId });
}

export function unsupported(feature: string, remedy: string): InvocationError {
  return new InvocationError({ code: "UNSUPPORTED", message: `This engine has no ${feature}. ${remedy}` });
}

export function invalidArgument(message: string): InvocationError {
  return new InvocationError({ code: "INVALID_ARGUMENT", message });
}

export function triggerRefusal({ trigger_type, function_id, error }: TriggerRegistrationResult): InvocationError {
  const { code, message } = fromErrorBody(error);
  const trigger = `The ${JSON.stringify(trigger_type)} trigger of ${JSON.stringify(function_id)}`;
  return new InvocationError({ code, message: `${trigger} is not active. ${message}`, function_id });
}
