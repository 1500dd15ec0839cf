import type { Clock, Subscription } from "@iii-ts/core";
import type { Draft, DurableStore } from "@iii-ts/store";
import { covers, reachedBy, withSpan } from "./covered-time.ts";
import { type Progress, progressIn, progressKey, putProgress } from "./progress.ts";
import type { Schedule } from "./schedule.ts";

/** Longer than the overlap of a rolling deploy. */
const OVERLAP_MS = 10 * 60_000;
/** A tick this young may be about to be claimed by another holder. */
const CLAIM_MS = 5000;

export interface SuccessionOptions {
  store: DurableStore;
  clock: Clock;
  inbox: Subscription;
  schedule: Schedule;
  /** Whether the trigger's own worker also holds the schedule of that name. */
  isHeldBeside(subscription: string): boolean;
  /** Whether another trigger on this engine is ticking for this schedule. */
  isTickingHere(): boolean;
}

/**
 * Tells a schedule that was replaced, and so has missed nothing, from one whose worker was away.
 * A schedule that starts marks the function's others as replaced, except those of its own worker.
 */
export class Succession {
  readonly #options: SuccessionOptions;

  constructor(options: SuccessionOptions) {
    this.#options = options;
  }

  /** Starts a new or replaced schedule from now, and leaves any other where it was. */
  async takeUp(): Promise<void> {
    const { store, clock, inbox, schedule, isHeldBeside, isTickingHere } = this.#options;
    const key = progressKey(inbox);
    const { value: isInForce } = await store.submit({
      keys: [key],
      apply(draft) {
        const progress = progressIn(draft, key);
        if (!progress || (progress.replaced && !isHeldBeside(progress.replaced.by))) return false;
        // Written even if unchanged: its new version stops another engine that is about to retract it.
        putProgress(draft, key, { ...progress, replaced: undefined }, clock.now());
        return true;
      },
    });
    if (isInForce) return;
    const isShared = isTickingHere() || (await this.#consumersOf(inbox)) > 1;
    const others = (await store.outbox.inspect.inboxes()).flatMap((other) =>
      "topic" in other && other.topic === inbox.topic && other.subscription !== inbox.subscription ? [other] : [],
    );
    await store.submit({
      keys: [key, ...others.map(progressKey)],
      apply: (draft) => {
        const now = clock.now();
        const progress = progressIn(draft, key);
        // Either another engine has just started it, or it never stopped and one of its replicas came back.
        if (progress && (!progress.replaced || (isShared && !this.#hasMissed(progress, now - CLAIM_MS))))
          return putProgress(draft, key, progress, now);
        const { expression, timezone } = schedule;
        const spans = withSpan(progress?.spans ?? [], [(progress && schedule.latestBy(now)) ?? now, now]);
        putProgress(draft, key, { expression, timezone, spans }, now);
        for (const other of others) if (!isHeldBeside(other.subscription)) this.#replace(draft, other, now);
      },
    });
  }

  /**
   * A marked schedule that is still held after any deploy would have ended is wanted.
   * If the one that marked it has gone again, that was rolled back.
   */
  async review({ replaced }: Progress): Promise<void> {
    const { store, clock, inbox } = this.#options;
    if (!replaced || clock.now() - replaced.at < OVERLAP_MS) return;
    const rival = { topic: inbox.topic, subscription: replaced.by };
    const isRolledBack = (await this.#consumersOf(rival)) === 0;
    const key = progressKey(inbox);
    await store.submit({
      keys: [key, progressKey(rival)],
      apply: (draft) => {
        const progress = progressIn(draft, key);
        if (progress?.replaced?.at !== replaced.at) return;
        putProgress(draft, key, { ...progress, replaced: undefined }, clock.now());
        if (isRolledBack) this.#replace(draft, rival, clock.now());
      },
    });
  }

  #replace(draft: Draft, other: Subscription, now: number): void {
    const progress = progressIn(draft, progressKey(other));
    if (!progress || progress.replaced) return;
    const replaced = { by: this.#options.inbox.subscription, at: now };
    putProgress(draft, progressKey(other), { ...progress, replaced }, now);
  }

  #hasMissed({ spans }: Progress, by: number): boolean {
    const next = this.#options.schedule.after(reachedBy(spans, by) ?? by);
    return next !== undefined && next <= by && !covers(spans, next);
  }

  async #consumersOf(inbox: Subscription): Promise<number> {
    return (await this.#options.store.outbox.inspect.stats(inbox))?.consumers ?? 0;
  }
}
