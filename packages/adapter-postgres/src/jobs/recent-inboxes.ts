import type { InboxRow } from "@iii-ts/core/adapter";
import type { KnownJobs } from "./known-jobs.ts";
import type { Lanes } from "./lanes.ts";

/** An inbox at one version of its summary. */
export interface InboxState {
  id: string;
  /** 0 while the inbox does not exist. */
  version: number;
  inbox: InboxRow | undefined;
  lanes: Lanes;
  known: KnownJobs;
}

/** The server's clock, as it was read between two times of `performance.now()`. */
export interface ClockReading {
  now: number;
  askedAt: number;
  answeredAt: number;
}

interface Recent {
  state: InboxState;
  clock: ClockReading;
}

/** Also the most by which a guess at the server's clock can be behind. */
const FRESH_MS = 250;
const DOUBT_MS = 1000;
/** A wrong guess is an error in the server's log, so it has to be rare. */
const DOUBT_AFTER_MISTAKE_MS = 600_000;

/**
 * The inboxes as this engine's latest transactions left them, by address. While nobody else writes to an inbox, the
 * next transaction guesses that it is unchanged. It then reads nothing first, and the server checks the guess.
 */
export class RecentInboxes {
  readonly #recent = new Map<string, Recent>();
  readonly #doubtedUntil = new Map<string, number>();

  /** The taker may change it, and puts it back if its transaction succeeds. */
  take(address: string): Recent | undefined {
    const recent = this.#recent.get(address);
    this.#recent.delete(address);
    return recent && isFresh(recent) && !recent.state.known.isOverfull ? recent : undefined;
  }

  put(address: string, recent: Recent): void {
    this.#recent.set(address, recent);
  }

  isDoubted(address: string): boolean {
    return (this.#doubtedUntil.get(address) ?? 0) > performance.now();
  }

  /** Stops the guessing for a while, because a guess was wrong or might have been. */
  doubt(address: string, wasMistaken = false): void {
    const until = performance.now() + (wasMistaken ? DOUBT_AFTER_MISTAKE_MS : DOUBT_MS);
    this.#doubtedUntil.set(address, Math.max(until, this.#doubtedUntil.get(address) ?? 0));
  }

  dropStale(): void {
    for (const [address, recent] of this.#recent) if (!isFresh(recent)) this.#recent.delete(address);
    for (const address of this.#doubtedUntil.keys()) if (!this.isDoubted(address)) this.#doubtedUntil.delete(address);
  }
}

function isFresh({ clock }: Recent): boolean {
  return performance.now() - clock.askedAt < FRESH_MS;
}
