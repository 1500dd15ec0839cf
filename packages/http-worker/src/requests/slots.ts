interface Claim {
  count: number;
  start(): void;
}

/**
 * Lets work start in the order it came, while slots are free. What comes in one turn of the event loop starts together
 * at its end, so that the calls share one message to their worker.
 */
export class Slots {
  readonly #limit: number;
  readonly #line = new Set<Claim>();
  #taken = 0;
  #isStartPlanned = false;

  constructor(limit: number) {
    this.#limit = limit;
  }

  /** Calls `start` in its turn. The function returned gives the slots back, or leaves the line. Call it once. */
  take(count: number, start: () => void): () => void {
    const claim = { count: Math.min(count, this.#limit), start };
    this.#line.add(claim);
    this.#planStart();
    return () => {
      if (!this.#line.delete(claim)) this.#taken -= claim.count;
      this.#planStart();
    };
  }

  #planStart(): void {
    if (this.#isStartPlanned || this.#line.size === 0) return;
    this.#isStartPlanned = true;
    setImmediate(this.#start);
  }

  readonly #start = (): void => {
    this.#isStartPlanned = false;
    for (const claim of this.#line) {
      if (this.#taken + claim.count > this.#limit) return;
      this.#taken += claim.count;
      this.#line.delete(claim);
      claim.start();
    }
  };
}
