import { MIB } from "@iii-ts/core/protocol";
import { ByteBudget, oncePerEngine } from "@iii-ts/core/worker";

/** A total over connections. While it is over its limit, each connection that adds to it may have an equal part. */
export class SharedTotal {
  readonly #limit: number;
  #bytes = 0;
  #holders = 0;

  constructor(limit: number) {
    this.#limit = limit;
  }

  /** Records that one connection went from `before` to `after` bytes. */
  move(before: number, after: number): void {
    this.#bytes += after - before;
    this.#holders += Math.sign(after) - Math.sign(before);
  }

  /** Whether a connection with these bytes has more than its part of `multiple` times the limit. */
  isOverPart(bytes: number, multiple = 1): boolean {
    const limit = this.#limit * multiple;
    return this.#bytes > limit && bytes * this.#holders >= limit;
  }
}

/** What all the connections of an engine hold together. Each also has limits of its own. */
export interface Traffic {
  /** Large requests, from their decoding until their work is done. */
  requests: ByteBudget;
  /** The weight of the calls that are running. */
  calls: SharedTotal;
  /** Replies and calls that their receivers have yet to read. */
  unsent: SharedTotal;
}

export const trafficOf = oncePerEngine(
  (): Traffic => ({
    requests: new ByteBudget(48 * MIB),
    calls: new SharedTotal(64 * MIB),
    unsent: new SharedTotal(64 * MIB),
  }),
);
