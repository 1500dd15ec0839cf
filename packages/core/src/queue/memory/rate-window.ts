import type { RateLimit } from "../adapter.ts";

/** The times of the deliveries that still count against a rate limit, oldest first. */
export class RateWindow {
  readonly #times: number[] = [];

  /** How many deliveries may start now. One that a clock set back has left in the future counts from now. */
  room({ max, perMs }: RateLimit, now: number): number {
    this.#times.fill(now, this.#times.findLastIndex((time) => time <= now) + 1);
    const firstCounted = this.#times.findIndex((time) => time + perMs > now);
    this.#times.splice(0, firstCounted < 0 ? this.#times.length : firstCounted);
    return max - this.#times.length;
  }

  record(now: number): void {
    this.#times.push(now);
  }

  /** When a full window next has room. */
  opensAt({ max, perMs }: RateLimit): number | undefined {
    const time = this.#times.at(-max);
    return time === undefined ? undefined : time + perMs;
  }
}
