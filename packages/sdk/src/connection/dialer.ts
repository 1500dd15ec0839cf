import { deferred } from "@iii-ts/protocol";
import type { Dial, Link, LinkEvents } from "./link.ts";
import type { Outages } from "./outages.ts";

/** How long an engine has to itself before the next is tried beside it. */
const HEAD_START_MS = 500;

export interface DialerObserver {
  /** Gives the listener for the rest of the link's life. */
  opened(link: Link, ended: Promise<void>): Omit<LinkEvents, "opened">;
  /** Every engine has been tried in vain. */
  missed(): void;
}

/** Looks for an engine until one link opens. It tries them in random order, so that clients spread over them. */
export class Dialer {
  readonly #dials: readonly Dial[];
  readonly #outages: Outages;
  readonly #observer: DialerObserver;
  readonly #opening = new Map<Dial, { link: Link; ended: Promise<void> }>();
  /** The engines that this round has yet to try. */
  #round: Dial[] = [];
  #lastOpened: Dial | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(dials: readonly Dial[], outages: Outages, observer: DialerObserver) {
    this.#dials = dials;
    this.#outages = outages;
    this.#observer = observer;
  }

  /** Starts a round now. The engine that was just left comes last. */
  dial(): void {
    const free = this.#dials.filter((dial) => !this.#opening.has(dial));
    const ranked = free.map((dial) => ({ dial, rank: dial === this.#lastOpened ? 1 : Math.random() }));
    this.#round = ranked.sort((a, b) => a.rank - b.rank).map(({ dial }) => dial);
    if (free.length > 0) this.#tryNext();
  }

  /** Starts a round after the backoff. */
  dialLater(): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.dial(), this.#outages.nextDelayMs());
  }

  /** Resolves once no attempt is left. */
  async stop(): Promise<void> {
    const attempts = [...this.#opening.values()];
    clearTimeout(this.#timer);
    this.#opening.clear();
    for (const { link } of attempts) link.terminate();
    await Promise.all(attempts.map(({ ended }) => ended));
  }

  #tryNext(): void {
    clearTimeout(this.#timer);
    const dial = this.#round.shift();
    if (dial) this.#open(dial);
    if (!dial) this.dialLater();
    else if (this.#opening.size < this.#dials.length) this.#timer = setTimeout(() => this.#tryNext(), HEAD_START_MS);
  }

  #open(dial: Dial): void {
    const ended = deferred();
    const dialedAt = performance.now();
    let listener: Omit<LinkEvents, "opened"> | undefined;
    const leaveOpening = (): boolean => this.#opening.get(dial)?.link === link && this.#opening.delete(dial);
    const link: Link = dial({
      opened: () => {
        if (!leaveOpening()) return;
        void this.stop();
        this.#lastOpened = dial;
        listener = this.#observer.opened(link, ended.promise);
      },
      received: (frame) => listener?.received(frame),
      flushed: () => listener?.flushed(),
      closed: (end) => {
        ended.resolve();
        listener?.closed(end);
        if (!leaveOpening()) return;
        this.#tryNext();
        if (this.#outages.missed(this.#dials.indexOf(dial), end, dialedAt)) this.#observer.missed();
      },
    });
    this.#opening.set(dial, { link, ended: ended.promise });
  }
}
