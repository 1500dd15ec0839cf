import {
  type Duration,
  type ErrorBody,
  type ErrorLink,
  isJsonObject,
  noRetryMessage,
  retryAfterMessage,
  signalledDelayMs,
  snoozeMessage,
} from "@iii-ts/protocol";

export interface InvocationErrorInit extends ErrorBody {
  function_id?: string;
}

/** A copy of an error that was thrown in another process. Its stack here would only mislead. */
function revive(cause: Error | undefined, { name, message, code }: ErrorLink): Error {
  const copy = Object.assign(new Error(message, cause && { cause }), { name }, code && { code });
  copy.stack = `${name}: ${message}`;
  return copy;
}

/**
 * How a call fails, and what `onError` receives. Match by `code` and `reason`.
 * `cause` is a copy of what the handler threw, if that had a name, a code or causes of its own.
 */
export class InvocationError extends Error {
  override readonly name: string = "InvocationError";
  readonly code: string;
  /** The underlying code, such as `NOT_APPLIED` or `OUTCOME_UNKNOWN`. */
  readonly reason?: string;
  readonly function_id?: string;
  /** The stack of the handler that threw. */
  readonly stacktrace?: string;

  constructor({ code, message, reason, function_id, stacktrace, chain }: InvocationErrorInit) {
    super(`${code}: ${message}`, chain && { cause: chain.reduceRight(revive, undefined) });
    this.code = code;
    this.reason = reason;
    this.function_id = function_id;
    this.stacktrace = stacktrace;
  }
}

export { InvocationError as IIIInvocationError, type InvocationErrorInit as IIIInvocationErrorInit };

/** Thrown by a handler, it sends the job to the dead letters at once. */
export class NoRetryError extends Error {
  override readonly name: string = "NoRetryError";
  readonly code = "NO_RETRY";
  readonly reason: string;

  constructor(reason: string, options?: { cause?: unknown }) {
    super(noRetryMessage(reason), options);
    this.reason = reason;
  }
}

/** Thrown by a handler, it fails the attempt and sets the wait before the next one. */
export class RetryAfterError extends Error {
  override readonly name: string = "RetryAfterError";
  readonly code = "RETRY_AFTER";
  readonly delayMs: number;
  readonly reason: string;

  constructor(delay: Duration, reason: string, options?: { cause?: unknown }) {
    const delayMs = signalledDelayMs("RetryAfterError", delay, reason);
    super(retryAfterMessage(delayMs, reason), options);
    this.delayMs = delayMs;
    this.reason = reason;
  }
}

/** Thrown by a handler, it puts the job off for that long, and uses no attempt. */
export class SnoozeError extends Error {
  override readonly name: string = "SnoozeError";
  readonly code = "SNOOZE";
  readonly delayMs: number;

  constructor(delay: Duration, reason?: string) {
    const delayMs = signalledDelayMs("SnoozeError", delay, reason);
    super(snoozeMessage(delayMs, reason));
    this.delayMs = delayMs;
  }
}

export function isErrorBody(value: unknown): value is ErrorBody {
  if (!isJsonObject(value)) return false;
  return [value.code, value.message, value.stacktrace ?? ""].every((field) => typeof field === "string");
}
