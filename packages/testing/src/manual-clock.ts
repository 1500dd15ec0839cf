import type { Clock } from "@iii-ts/core";

interface Timer {
  at: number;
  callback(): void;
}

/** A clock that moves only when told to. */
export class ManualClock implements Clock {
  /** Grows whenever the engine consults the clock, which all its work on state and jobs does. */
  uses = 0;
  readonly timeoutAdvice: string;
  readonly #timers = new Set<Timer>();
  #now: number;

  constructor(now: number, patienceMs: number) {
    this.#now = now;
    this.timeoutAdvice = `That is by the test clock, which waits for a client's handler only for patienceMs (${patienceMs}) of real time. If the handler is slow rather than hanging, pass a larger patienceMs to startTestEngine.`;
  }

  now(): number {
    this.uses++;
    return this.#now;
  }

  after(ms: number, callback: () => void): () => void {
    const timer = { at: this.now() + Math.max(ms, 0), callback };
    this.#timers.add(timer);
    if (ms <= 0) setImmediate(() => this.#fire(timer));
    return () => void this.#timers.delete(timer);
  }

  /** Moves to the first timer that is due by `limit` and fires it. With none, moves to `limit` and returns false. */
  step(limit: number): boolean {
    let first: Timer | undefined;
    for (const timer of this.#timers) if (timer.at <= limit && (!first || timer.at < first.at)) first = timer;
    this.#now = Math.max(this.#now, first?.at ?? limit);
    if (first) this.#fire(first);
    return first !== undefined;
  }

  #fire(timer: Timer): void {
    if (this.#timers.delete(timer)) timer.callback();
  }
}
