import { codeOf } from "@iii-ts/core/protocol";
import type { Reply } from "./reply.ts";

/** A failure that the client is told in full. Its message repeats nothing from the request or from a handler. */
export class Refusal extends Error {
  readonly reply: Reply;

  constructor(status: number, code: string, message: string, headers: string[] = [], more?: object) {
    super(message);
    this.reply = errorReply(status, { error: { code, message }, ...more }, headers);
  }
}

function errorReply(status: number, body: object, headers: string[]): Reply {
  return { status, headers: ["content-type", "application/json", ...headers], body: JSON.stringify(body) };
}

export const RETRY_SOON = ["retry-after", "1"];

/** The codes of calls that ran nowhere, so that the request may be sent again. */
const NOT_RUN = new Set<unknown>(["function_not_found", "OVERLOADED", "SHUTTING_DOWN", "NOT_APPLIED"]);

/** For any other failure, whose text goes to the log under `errorId`. */
export function failureReply(error: unknown, errorId: string): Reply {
  const code = codeOf(error) ?? "INTERNAL_ERROR";
  const status = code === "TIMEOUT" ? 504 : NOT_RUN.has(code) ? 503 : 500;
  const message = "The request failed. The engine's log has the cause, under this error_id.";
  return errorReply(status, { error: { code, message, error_id: errorId } }, status === 503 ? RETRY_SOON : []);
}

export function tooLarge(limit: string): Refusal {
  return new Refusal(413, "BODY_TOO_LARGE", `The body is over ${limit}.`);
}
