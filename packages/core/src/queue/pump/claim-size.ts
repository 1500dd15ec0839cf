const MOST = 500;
/** Below this, an exchange's fixed cost outweighs what overlap gains. */
const LEAST_HALF = 32;
const QUICK_MS = 3;

/**
 * How many jobs one exchange may claim. If all slots are refilled at once, the store, the engine and the workers
 * take turns at being idle. So a remote store refills half at a time, while the other half runs. That doubles the
 * exchanges, which pays only while they are quick.
 */
export class ClaimSize {
  readonly #isRemote: boolean;
  /** A minimum that fades, so that one slow exchange changes nothing. */
  #quickestMs = QUICK_MS;

  constructor(isRemote: boolean) {
    this.#isRemote = isRemote;
  }

  observe(exchangeMs: number): void {
    this.#quickestMs = Math.min(exchangeMs, this.#quickestMs * 1.05);
  }

  of(slots: number): number {
    const isHalved = this.#isRemote && this.#quickestMs < QUICK_MS;
    return Math.min(isHalved ? Math.max(Math.ceil(slots / 2), LEAST_HALF) : slots, MOST);
  }
}
