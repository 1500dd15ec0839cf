import { randomBytes } from "node:crypto";
import type { Clock } from "@iii-ts/core";

const LIFETIME_MS = 12 * 60 * 60_000;
const MOST_PASSES = 1000;

/**
 * What a browser keeps in place of the token: random, good for this console alone, and gone when the engine stops.
 * Not a cookie, which the browser would also send to every other port of the host.
 */
export class Passes {
  readonly #clock: Clock;
  /** Oldest first. */
  readonly #expiries = new Map<string, number>();

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  issue(): string {
    const pass = randomBytes(32).toString("base64url");
    const [oldest] = this.#expiries.keys();
    if (oldest && this.#expiries.size >= MOST_PASSES) this.#expiries.delete(oldest);
    this.#expiries.set(pass, this.#clock.now() + LIFETIME_MS);
    return pass;
  }

  isValid(pass = ""): boolean {
    return this.#clock.now() < (this.#expiries.get(pass) ?? 0);
  }
}
