import type { Clock } from "@iii-ts/core";
import { type Deferred, deferred, ignore, settlesWithin } from "@iii-ts/core/protocol";
import type { Peer } from "@iii-ts/core/worker";

/** Bounds how long one slow job can stall a worker's other jobs, and breaks a wait between jobs that need each other. */
const LONGEST_WAIT_MS = 30_000;

/**
 * Lets a job that may be crashing its worker, a suspect, run alone there, whichever queues its neighbours come from.
 * Suspects never overlap each other. They and ordinary jobs wait for one another, up to a bound.
 */
export class Quarantine {
  static readonly #byPeer = new WeakMap<Peer, Quarantine>();
  readonly #clock: Clock;
  #ordinaryJobs = 0;
  #ordinaryJobsEnded: Deferred<void> | undefined;
  #lastSuspectEnded: Promise<void> | undefined;
  /** Set while a suspect holds ordinary jobs back. */
  #reopened: Promise<void> | undefined;

  private constructor(clock: Clock) {
    this.#clock = clock;
  }

  static of(peer: Peer, clock: Clock): Quarantine {
    let quarantine = Quarantine.#byPeer.get(peer);
    if (!quarantine) {
      quarantine = new Quarantine(clock);
      Quarantine.#byPeer.set(peer, quarantine);
    }
    return quarantine;
  }

  /** Admits an ordinary job, which must then `leave`; or gives a promise after which to ask again. */
  enter(): Promise<void> | undefined {
    if (!this.#reopened) this.#ordinaryJobs++;
    return this.#reopened;
  }

  leave(): void {
    if (--this.#ordinaryJobs === 0) this.#ordinaryJobsEnded?.resolve();
  }

  /** A suspect may run once `turn` resolves. It must call `leave`, even if it gave up waiting. */
  enterAlone(): { turn: Promise<void>; leave(): void } {
    const left = deferred();
    const turn = Promise.resolve(this.#lastSuspectEnded).then(() => this.#clearWayUntil(left.promise));
    this.#lastSuspectEnded = turn.then(() => left.promise);
    return { turn, leave: left.resolve };
  }

  async #clearWayUntil(left: Promise<void>): Promise<void> {
    const reopened = deferred();
    this.#reopened = reopened.promise;
    this.#ordinaryJobsEnded = deferred();
    if (this.#ordinaryJobs > 0) await this.#bounded(Promise.race([this.#ordinaryJobsEnded.promise, left]));
    void this.#bounded(left).then(() => {
      if (this.#reopened === reopened.promise) this.#reopened = undefined;
      reopened.resolve();
    });
  }

  #bounded(work: Promise<void>): Promise<void> {
    return settlesWithin(work, LONGEST_WAIT_MS, this.#clock).then(ignore);
  }
}
