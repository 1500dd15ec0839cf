/** How long the broker gets for any one step. */
export const DEADLINE_MS = 10_000;

/** Rejects if `work` has not settled in time. `awaited` completes "no answer to …". */
export function withDeadline<T>(work: Promise<T>, awaited: string, ms: number = DEADLINE_MS): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error(`no answer to ${awaited} within ${ms} ms`)), ms);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
