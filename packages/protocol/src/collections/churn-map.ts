const LEAST_TURNOVER = 256;

/**
 * A map for work in flight, whose entries come and go quickly. V8 links each table that a `Map` discards to the next,
 * so once one of them is old, all later entries outlive minor collections. A new `Map` now and then ends that chain.
 */
export class ChurnMap<Key, Value> {
  #entries = new Map<Key, Value>();
  #turnover = 0;

  get size(): number {
    return this.#entries.size;
  }

  get(key: Key): Value | undefined {
    return this.#entries.get(key);
  }

  set(key: Key, value: Value): void {
    this.#entries.set(key, value);
  }

  /** Removes the entry, and gives its value. */
  take(key: Key): Value | undefined {
    const value = this.#entries.get(key);
    if (this.#entries.delete(key) && ++this.#turnover > LEAST_TURNOVER + this.size) {
      this.#entries = new Map(this.#entries);
      this.#turnover = 0;
    }
    return value;
  }

  some(fits: (value: Value) => boolean): boolean {
    for (const value of this.#entries.values()) if (fits(value)) return true;
    return false;
  }

  /** A copy, as is `values`. */
  keys(): Key[] {
    return [...this.#entries.keys()];
  }

  values(): Value[] {
    return [...this.#entries.values()];
  }
}
