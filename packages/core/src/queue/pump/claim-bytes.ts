import { MIB } from "@iii-ts/protocol";
import { type Allowance, HEADROOM_BYTES } from "../../flow/byte-budget.ts";
import type { Demand } from "../adapter.ts";
import type { Exchange, Exchanged } from "./job-store.ts";

/** Beyond this, one more exchange costs little beside the copying. */
const MOST_GUESSED_BYTES = 4 * MIB;
const GROWTH = 4;

/**
 * Reserves the bytes of each claim in the engine's budget. Sizes are not known beforehand, so it guesses from the
 * last claims, and a store that finds a larger job says how large in place of claiming it.
 */
export class ClaimBytes {
  readonly #allowance: Allowance;
  #guess = HEADROOM_BYTES;
  #nextBytes = 1;

  constructor(allowance: Allowance) {
    this.#allowance = allowance;
  }

  /** Narrows `room` to what the budget grants. The caller has to `release` the `maxBytes` that it gets. */
  reserve(room: Demand): Required<Pick<Exchange, "demand" | "maxBytes">> {
    if (room.jobs === 0) this.#allowance.withdraw();
    const maxBytes = room.jobs && this.#allowance.take(this.#nextBytes, Math.max(this.#nextBytes, this.#guess));
    const demand = { ...room, jobs: maxBytes && room.jobs, bytes: Math.min(room.bytes, maxBytes) };
    return { demand, maxBytes };
  }

  /** Learns from a claim that asked for jobs. Tells whether it was cut short for want of bytes. */
  observe({ claims, nextBytes }: Exchanged, asked: Demand): boolean {
    let bytes = 0;
    for (const { job } of claims) bytes += job.body.length;
    this.#nextBytes = nextBytes || 1;
    if (bytes > 0) {
      const guess = Math.max(bytes * GROWTH, this.#guess >> 1, HEADROOM_BYTES);
      this.#guess = Math.min(guess, MOST_GUESSED_BYTES);
    }
    return nextBytes !== undefined || bytes >= asked.bytes;
  }

  release(bytes = 0): void {
    this.#allowance.give(bytes);
  }

  stop(): void {
    this.#allowance.withdraw();
  }
}
