interface Claim {
  count: number;
  start(): void;
}

/** Lets work start in the order it came, while slots are free. */
export class Slots {
  readonly #limit: number;
  readonly #line = new Set<Claim>();
  #taken = 0;

  constructor(limit: number) {
    this.#limit = limit;
  }

  /** Calls `start` in its turn. The function returned gives the slots back, or leaves the line. Call it once. */
  take(count: number, start: () => void): () => void {
    const claim = { count: Math.min(count, this.#limit), start };
    if (this.#line.size > 0 || !this.#tryToStart(claim)) this.#line.add(claim);
    return () => {
      if (!this.#line.delete(claim)) this.#taken -= claim.count;
      for (const next of this.#line) {
        if (!this.#tryToStart(next)) return;
        this.#line.delete(next);
      }
    };
  }

  #tryToStart({ count, start }: Claim): boolean {
    if (this.#taken + count > this.#limit) return false;
    this.#taken += count;
    start();
    return true;
  }
}
