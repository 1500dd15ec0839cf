import type { Link } from "./link.ts";

const BEAT_MS = 1000;
/** Less than any engine's limit on silence. */
const GAP_MS = 3000;
const MOST_UNANSWERED_BEATS = 3;

/**
 * Notices that this process has not run for a while, as when it was frozen. The engine or the network may have dropped
 * the link meanwhile, so it is in doubt until it answers a probe. What waits for that is known to be unsent.
 */
export class GapWatch {
  readonly #link: Link;
  readonly #isIdle: () => boolean;
  readonly #beat = setInterval(() => this.#onBeat(), BEAT_MS).unref();
  /** By the wall clock, because the steady one stops while a machine is suspended. */
  #ranAt = Date.now();
  /** Set while the link is in doubt. */
  #held: (() => void)[] | undefined;
  #unansweredBeats = 0;

  /** A link that does not answer is given up early only if `isIdle`, when that can cost nothing. */
  constructor(link: Link, isIdle: () => boolean) {
    this.#link = link;
    this.#isIdle = isIdle;
  }

  get isHolding(): boolean {
    return this.#held !== undefined && this.#held.length > 0;
  }

  isInDoubt(): boolean {
    if (!this.#held && Date.now() - this.#ranAt >= GAP_MS) {
      this.#held = [];
      this.#unansweredBeats = 0;
      this.#link.probe?.(() => this.#release());
    }
    return this.#held !== undefined;
  }

  /** For a link in doubt: runs `step`, in its turn, if the link turns out to work. */
  hold(step: () => void): void {
    this.#held?.push(step);
  }

  stop(): void {
    clearInterval(this.#beat);
    this.#held = undefined;
  }

  #onBeat(): void {
    const isUnanswered = this.isInDoubt() && ++this.#unansweredBeats > MOST_UNANSWERED_BEATS;
    if (isUnanswered && this.#link.unsentBytes === 0 && this.#isIdle()) this.#link.terminate();
    this.#ranAt = Date.now();
  }

  #release(): void {
    const steps = this.#held ?? [];
    this.#held = undefined;
    this.#ranAt = Date.now();
    for (const step of steps) step();
  }
}
