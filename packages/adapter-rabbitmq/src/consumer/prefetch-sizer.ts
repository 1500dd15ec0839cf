import type { Allowance, Demand } from "@iii-ts/core";

/** Jobs up to this size are fetched as many at a time as may run. */
const SMALL_BYTES = 32 * 1024;

/**
 * Keeps one consumer within the engine's budget of bytes. A prefetch counts messages, whose sizes are not known
 * beforehand. So it starts at one, doubles with each large job that the budget admits, and falls back when one waits.
 */
export class PrefetchSizer {
  readonly #allowance: Allowance | undefined;
  #prefetch = 1;

  constructor(allowance: Allowance | undefined) {
    this.#allowance = allowance;
  }

  prefetchFor({ jobs }: Demand): number {
    return this.#allowance ? Math.min(this.#prefetch, jobs) : jobs;
  }

  /**
   * Runs `start` if the budget has room for the job, and otherwise joins its line. A new prefetch brings
   * that many more jobs, so it grows only with the last job in hand.
   */
  admit(bodyBytes: number, isLast: boolean, start: () => void): boolean {
    const bytes = Math.max(bodyBytes, 1);
    const isLarge = bytes > SMALL_BYTES;
    if (this.#allowance?.take(bytes, bytes) === 0) {
      if (isLarge) this.reset();
      return false;
    }
    if (isLast) this.#prefetch = isLarge ? this.#prefetch * 2 : Infinity;
    start();
    this.#allowance?.give(bytes);
    return true;
  }

  /** For a consumer with nothing to start. */
  rest(): void {
    this.#allowance?.withdraw();
  }

  /** For a consumer that may next meet a backlog of any size. */
  reset(): void {
    this.#prefetch = 1;
  }
}
