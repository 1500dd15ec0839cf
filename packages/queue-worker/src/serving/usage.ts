import type { InboxStats, NewJob, QueueAdapter } from "@iii-ts/core";
import type { AttemptTotals } from "@iii-ts/jobs";

/** How long a queue that no file names keeps its runner and its totals after its last job. */
const IDLE_MS = 60_000;

export function hasWork({ waiting, delayed = 0, running = 0, dead, paused }: InboxStats): boolean {
  return paused || waiting + delayed + running + dead > 0;
}

/** What this engine has seen of one queue's traffic. */
export class Usage {
  readonly #totals: AttemptTotals;
  /** Whether the queue may have had jobs before this engine began to run it. */
  readonly #isInherited: boolean;
  #enqueued = 0;
  #eventsSeen = -1;
  #wasEnqueuedTo = false;
  #usedUntil = 0;

  constructor(totals: AttemptTotals, isInherited: boolean) {
    this.#totals = totals;
    this.#isInherited = isInherited;
  }

  add({ runAt = 0 }: NewJob): void {
    this.#enqueued++;
    this.#wasEnqueuedTo = true;
    if (runAt > this.#usedUntil) this.#usedUntil = runAt;
  }

  /** Whether a job was enqueued since this was last asked. */
  takeEnqueued(): boolean {
    const wasEnqueuedTo = this.#wasEnqueuedTo;
    this.#wasEnqueuedTo = false;
    return wasEnqueuedTo;
  }

  extendTo(now: number): void {
    this.#usedUntil = Math.max(this.#usedUntil, now);
  }

  /** Whether nothing has happened for long. It notices events only when it is asked. */
  isIdle(now: number): boolean {
    const { done, retry, dead, release } = this.#totals;
    const events = this.#enqueued + done + retry + dead + release;
    if (events !== this.#eventsSeen) this.extendTo(now);
    this.#eventsSeen = events;
    return now - this.#usedUntil >= IDLE_MS;
  }

  /** For an adapter with no counts: whether this engine has seen every job of the queue come and go. */
  provesEmpty({ guarantees, deadLetters }: QueueAdapter): boolean {
    const { done, dead } = this.#totals;
    return !this.#isInherited && !guarantees?.shared && this.#enqueued === done + (deadLetters ? 0 : dead);
  }
}
