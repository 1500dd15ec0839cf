import pRetry, { type Options } from "p-retry";
import pTimeout from "p-timeout";

/** How long the broker gets for any one step. */
export const DEADLINE_MS = 10_000;

/** Rejects if `work` has not settled in time. `awaited` completes "no answer to …". */
export function withDeadline<T>(work: Promise<T>, awaited: string, ms: number = DEADLINE_MS): Promise<T> {
  return pTimeout(work, { milliseconds: ms, message: `no answer to ${awaited} within ${ms} ms` });
}

/** Tries `work` again after each failure, until `options` say otherwise. */
export function retry<T>(work: () => Promise<T>, options: Options): Promise<T> {
  return pRetry(work, { retries: Infinity, minTimeout: 50, maxTimeout: 1000, ...options });
}
