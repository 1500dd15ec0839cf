import { setTimeout as sleep } from "node:timers/promises";
import { type Clock, systemClock } from "./clock.ts";

export interface Deferred<T> {
  promise: Promise<T>;
  resolve(value: T): void;
  reject(error: unknown): void;
}

export function deferred<T = void>(): Deferred<T> {
  const handle = {} as Deferred<T>;
  handle.promise = new Promise<T>((resolve, reject) => {
    handle.resolve = resolve;
    handle.reject = reject;
  });
  return handle;
}

export function ignore(): void {}

/** Waits for `work`, but no longer than `ms`. Tells whether it settled in time, and never rejects. */
export function settlesWithin(work: Promise<unknown>, ms: number, clock: Clock = systemClock): Promise<boolean> {
  return new Promise((resolve) => {
    const cancel = clock.after(ms, () => resolve(false));
    const settled = (): void => {
      cancel();
      resolve(true);
    };
    work.then(settled, settled);
  });
}

/** The wait before try number `failures + 1` at a backend that is failing. */
export function recoveryDelayMs(failures: number): number {
  return Math.min(50 * 2 ** (failures - 1), 1000);
}

/** Repeats `work` until it succeeds or is no longer wanted. Never rejects, and never keeps the process alive. */
export async function keepTrying(
  work: () => Promise<unknown>,
  isWanted: () => boolean,
  onFirstFailure: (error: unknown) => void,
): Promise<void> {
  for (let failures = 1; isWanted(); failures++) {
    try {
      await work();
      return;
    } catch (error) {
      if (failures === 1) onFirstFailure(error);
      await sleep(recoveryDelayMs(failures), undefined, { ref: false });
    }
  }
}
