import type { Clock, Commit, Engine, Transactional } from "@iii-ts/core";
import { ignore } from "@iii-ts/core/protocol";
import { logFailure } from "@iii-ts/core/worker";
import type { WritePipeline } from "../pipeline/write-pipeline.ts";

const KEYS_PER_SWEEP = 500;
/** How soon this engine notices a lifetime set by an engine that has since gone, or tries again after a failure. */
const RECHECK_MS = 1000;

export function soonestExpiryIn(batch: readonly Commit[]): number {
  let soonest = Infinity;
  for (const { writes } of batch)
    for (const { entry } of writes) soonest = Math.min(soonest, entry?.expiresAt ?? Infinity);
  return soonest;
}

/** Removes entries as their lifetimes end, which fires their events. They are hidden from that moment regardless. */
export class Expiry {
  readonly #store: Transactional;
  readonly #pipeline: WritePipeline;
  readonly #clock: Clock;
  readonly #report: (error: unknown) => void;
  readonly #isShared: boolean;
  readonly #stopWatchingClock: (() => void) | undefined;
  #nextSweepAt = Infinity;
  #cancelTimer: () => void = ignore;
  #sweeping: Promise<void> = Promise.resolve();
  #isStopped = false;

  constructor(
    store: Transactional,
    pipeline: WritePipeline,
    { clock, log }: Pick<Engine, "clock" | "log">,
    isShared: boolean,
  ) {
    this.#report = logFailure(log, "Removing expired keys failed, and will be tried again");
    this.#store = store;
    this.#pipeline = pipeline;
    this.#clock = clock;
    this.#isShared = isShared;
    this.#stopWatchingClock = clock.onJump?.(() => {
      this.#nextSweepAt = Infinity;
      this.expectIn(0);
    });
  }

  /** Makes sure of a sweep within `ms`. */
  expectIn(ms: number): void {
    const at = this.#clock.now() + ms;
    if (this.#isStopped || at >= this.#nextSweepAt) return;
    this.#cancelTimer();
    this.#nextSweepAt = at;
    this.#cancelTimer = this.#clock.after(ms, () => {
      this.#nextSweepAt = Infinity;
      this.#sweeping = this.#sweeping
        .then(() => this.#sweep())
        .catch((error: unknown) => {
          this.#report(error);
          this.expectIn(RECHECK_MS);
        });
    });
  }

  stop(): Promise<void> {
    this.#isStopped = true;
    this.#stopWatchingClock?.();
    this.#cancelTimer();
    return this.#sweeping;
  }

  async #sweep(): Promise<void> {
    while (!this.#isStopped) {
      const { now, entries } = await this.#store.expiring(KEYS_PER_SWEEP);
      const ended = entries.filter(({ expiresAt }) => expiresAt <= now);
      // A draft hides an expired entry, so one that it shows has been written again since.
      await Promise.all(
        ended.map((key) =>
          this.#pipeline.submit({ keys: [key], apply: (draft) => draft.get(key) ?? draft.delete(key) }),
        ),
      );
      if (ended.length === KEYS_PER_SWEEP) continue;
      const next = entries[ended.length];
      if (next) this.expectIn(next.expiresAt - now);
      if (this.#isShared) this.expectIn(RECHECK_MS);
      return;
    }
  }
}
