import { setTimeout as sleep } from "node:timers/promises";
import { systemClock } from "@iii-ts/core";
import { recoveryDelayMs } from "@iii-ts/core/protocol";

/** Tries `work` again after each failure that `mayRetry` accepts. */
export async function retry<T>(work: () => Promise<T>, mayRetry: (error: unknown) => boolean): Promise<T> {
  for (let failures = 1; ; failures++) {
    try {
      return await work();
    } catch (error) {
      if (!mayRetry(error)) throw error;
      await sleep(recoveryDelayMs(failures));
    }
  }
}

/** A `mayRetry` that holds for the next `ms`. */
export function during(ms: number): () => boolean {
  const end = systemClock.now() + ms;
  return () => systemClock.now() < end;
}
