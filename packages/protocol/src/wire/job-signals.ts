import { type Duration, LONGEST_DURATION_MS, toMilliseconds } from "../timing/duration.ts";

// A handler steers its job through the start of its error's message, which is all that iii's clients pass on.

/** The message of an error that dead-letters its job at once. */
export function noRetryMessage(reason: string): string {
  return `NO_RETRY: ${reason}`;
}

/** The wait that an error asks for. The engine would not understand a longer one, which is probably a point in time. */
export function signalledDelayMs(errorName: string, delay: Duration, reason?: string): number {
  const delayMs = toMilliseconds(typeof delay === "number" ? Math.max(delay, 0) : delay);
  if (delayMs < LONGEST_DURATION_MS) return delayMs;
  throw new RangeError(
    `${errorName} takes a span of milliseconds below ${LONGEST_DURATION_MS}, or a text such as "90s", not ${delay}${reason ? `: ${reason}` : "."}`,
  );
}

/** The message of an error that replaces the backoff before its job's next attempt. */
export function retryAfterMessage(delayMs: number, reason: string): string {
  return `RETRY_AFTER ${delayMs}: ${reason}`;
}

/** The message of an error that puts its job off without using an attempt. */
export function snoozeMessage(delayMs: number, reason: string | undefined): string {
  return `SNOOZE ${delayMs}${reason ? `: ${reason}` : ""}`;
}

/**
 * Each client that a failure passes through puts its code in front, so a signal also counts behind those.
 * Without a reason, it may be followed by the error's name or its causes.
 */
function signal(pattern: string): RegExp {
  return new RegExp(`^(?:invocation_failed: )*${pattern}(?:[:;]| \\(|$)`);
}

const NO_RETRY = signal("NO_RETRY");
const RETRY_AFTER = signal("RETRY_AFTER (\\d{1,12})");
const SNOOZE = signal("SNOOZE (\\d{1,12})");

export function forbidsRetry(message: string): boolean {
  return NO_RETRY.test(message);
}

export function requestedDelayMs(message: string): number | undefined {
  return delayIn(message, RETRY_AFTER);
}

export function requestedSnoozeMs(message: string): number | undefined {
  return delayIn(message, SNOOZE);
}

function delayIn(message: string, pattern: RegExp): number | undefined {
  const digits = pattern.exec(message)?.[1];
  return digits === undefined ? undefined : Number(digits);
}
