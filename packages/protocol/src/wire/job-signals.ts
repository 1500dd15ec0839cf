// A handler steers its job through the start of its error's message, which is all that iii's clients pass on.

/** The first with more digits than `requestedDelayMs` reads. A point in time lies beyond it. */
const LONGEST_DELAY_MS = 10 ** 12;

/** The message of an error that dead-letters its job at once. */
export function noRetryMessage(reason: string): string {
  return `NO_RETRY: ${reason}`;
}

/** The message of an error that replaces the backoff before its job's next attempt. */
export function retryAfterMessage(delayMs: number, reason: string): string {
  // The engine would not understand any other, and would fall back on the backoff without a word.
  if (!(delayMs < LONGEST_DELAY_MS))
    throw new RangeError(
      `RetryAfterError takes a span of milliseconds below ${LONGEST_DELAY_MS}, not ${delayMs}: ${reason}`,
    );
  return `RETRY_AFTER ${Math.max(Math.ceil(delayMs), 0)}: ${reason}`;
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

export function forbidsRetry(message: string): boolean {
  return NO_RETRY.test(message);
}

export function requestedDelayMs(message: string): number | undefined {
  const digits = RETRY_AFTER.exec(message)?.[1];
  return digits === undefined ? undefined : Number(digits);
}
