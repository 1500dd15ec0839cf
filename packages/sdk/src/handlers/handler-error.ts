import { inspect } from "node:util";
import { codeOf, type ErrorBody, toErrorBody } from "@iii-ts/core/protocol";

/** Describes whatever a handler threw. The thrown error's own code travels as `reason`. */
export function describeThrown(thrown: unknown): ErrorBody {
  const { message, stack } = Object(thrown) as Partial<Error>;
  if (typeof message !== "string") {
    return toErrorBody(typeof thrown === "string" ? thrown : inspect(thrown));
  }
  const body = toErrorBody(thrown instanceof Error ? thrown : message);
  return { ...body, reason: body.reason ?? codeOf(thrown), stacktrace: typeof stack === "string" ? stack : undefined };
}
