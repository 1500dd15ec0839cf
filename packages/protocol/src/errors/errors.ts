import { type ErrorLink, readChain, tagged, unravel } from "./error-chain.ts";

/** An error as it travels: in a reply, and in a dead letter. */
export interface ErrorBody {
  code: string;
  message: string;
  stacktrace?: string;
  /** The underlying code, where `code` is one of iii's catch-all codes. */
  reason?: string;
  /** What a handler threw, followed by its causes. */
  chain?: ErrorLink[];
}

type ErrorDetails = Omit<ErrorBody, "code" | "message"> & { cause?: unknown };

/** Match by `code`, never by class: two copies of this package may be loaded. */
export class EngineError extends Error {
  override readonly name: string = "EngineError";
  readonly code: string;
  readonly stacktrace: string | undefined;
  readonly reason: string | undefined;
  readonly chain: ErrorLink[] | undefined;

  constructor(code: string, message: string, details: ErrorDetails = {}) {
    super(message, details.cause === undefined ? undefined : { cause: details.cause });
    this.code = code;
    this.stacktrace = details.stacktrace;
    this.reason = details.reason;
    this.chain = details.chain;
  }
}

/** The backend certainly did not apply the operation, so repeating it is safe. */
export function notApplied(message: string, cause?: unknown): EngineError {
  return new EngineError("NOT_APPLIED", message, { cause });
}

/** The engine turned a call away before starting it, so repeating it is safe. */
export function turnedAway(code: string, message: string): EngineError {
  return new EngineError(code, message, { reason: "NOT_APPLIED" });
}

/** The backend may have applied the operation, or may still apply it. */
export function outcomeUnknown(message: string, cause?: unknown): EngineError {
  return new EngineError("OUTCOME_UNKNOWN", message, { cause });
}

export function unsupported(adapterName: string, feature: string): EngineError {
  return new EngineError(
    "UNSUPPORTED",
    `The "${adapterName}" adapter does not support ${feature}. Do without it, or choose an adapter that does.`,
  );
}

export function codeOf(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | null | undefined)?.code;
  return typeof code === "string" ? code : undefined;
}

export function messageOf(error: unknown): string {
  // Node gives a connection that was refused on several addresses, such as those of localhost, no message of its own.
  if (error instanceof AggregateError && !error.message) return Array.from(error.errors, messageOf).join("; ");
  return error instanceof Error ? error.message : String(error);
}

export function isEngineError(error: unknown): error is EngineError {
  return error instanceof Error && error.name === "EngineError";
}

/** Puts an error under one of iii's catch-all codes. Its own code stays readable, also by clients that keep only the message. */
export function recode(error: unknown, code: string): EngineError {
  const reason = isEngineError(error) ? error.code : "OUTCOME_UNKNOWN";
  return new EngineError(code, `${reason}: ${messageOf(error)}`, { cause: error, reason });
}

/** Whether the request itself was refused, so that trying again is no use. Anything else is a failure of the backend. */
export function isRefusal(error: unknown): error is EngineError {
  return isEngineError(error) && error.code !== "NOT_APPLIED" && error.code !== "OUTCOME_UNKNOWN";
}

/** A rejection handler that reports a backend's failure under the code that iii uses, and any other error as it is. */
export function backendFailureAs(code: string): (error: unknown) => never {
  return (error) => {
    throw isRefusal(error) ? error : recode(error, code);
  };
}

function text(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}

/** Describes whatever was thrown, and never throws. A handler's own code travels as `reason`. */
export function toErrorBody(error: unknown): ErrorBody {
  const code = "invocation_failed";
  try {
    if (!isEngineError(error)) {
      return { code, ...unravel(error), stacktrace: text(Object(error).stack), reason: codeOf(error) };
    }
    const { message, stacktrace, reason, chain } = error;
    return { code: error.code, message, stacktrace, reason, chain };
  } catch {
    return { code, message: "The function threw a value that throws when it is read." };
  }
}

/** One line for a log or a dead letter, with every name, code and cause. */
export function explain(error: unknown): string {
  const { message, chain } = toErrorBody(error);
  return tagged(message, chain);
}

/** Accepts whatever another program sent as an error. */
export function fromErrorBody(body: unknown): EngineError {
  const { code, message, stacktrace, reason, chain } = Object(body) as Record<string, unknown>;
  // The first line of a stack trace names the error's class.
  const described = text(message) ?? text(body) ?? text(text(stacktrace)?.split("\n", 1)[0]);
  return new EngineError(text(code) ?? "invocation_failed", described ?? "The function failed.", {
    stacktrace: text(stacktrace),
    reason: text(reason),
    chain: readChain(chain),
  });
}
