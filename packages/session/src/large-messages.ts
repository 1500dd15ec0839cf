import type { ByteBudget, Share } from "@iii-ts/core/worker";

/** Smaller messages are bounded well enough by each connection's own window. */
const LARGE_BYTES = 128 * 1024;

/**
 * Keeps one connection's large messages undecoded, and so off the heap, until the engine has room for them.
 * Later messages wait behind them, and the connection is not read meanwhile.
 */
export class LargeMessages {
  readonly #share: Share;
  readonly #onChange: () => void;
  readonly #waiting: { bytes: number; decode(): void }[] = [];

  constructor(budget: ByteBudget, onChange: () => void) {
    this.#share = budget.join(() => this.#advance());
    this.#onChange = onChange;
  }

  get isWaiting(): boolean {
    return this.#waiting.length > 0;
  }

  pass(bytes: number, decode: () => void): void {
    if (bytes < LARGE_BYTES && !this.isWaiting) decode();
    else if (this.#waiting.push({ bytes, decode }) === 1) this.#advance();
  }

  /** Counts a decoded message while it is kept. */
  hold(bytes: number): void {
    if (bytes >= LARGE_BYTES) this.#share.charge(bytes);
  }

  release(bytes: number): void {
    if (bytes >= LARGE_BYTES) this.#share.give(bytes);
  }

  /** Lets in all that waits, with or without room. */
  flush(): void {
    this.#share.withdraw();
    for (const { decode } of this.#waiting.splice(0)) decode();
    this.#onChange();
  }

  #advance(): void {
    for (let next = this.#waiting[0]; next; next = this.#waiting[0]) {
      if (next.bytes >= LARGE_BYTES && this.#share.take(next.bytes, next.bytes) === 0) break;
      this.#waiting.shift();
      next.decode();
      this.release(next.bytes);
    }
    this.#onChange();
  }
}
