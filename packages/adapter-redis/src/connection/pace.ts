const LEAST_BYTES = 64 * 1024;
const FIRST_BYTES = 256 * 1024;
/** A burst can be much faster than the link, so one transfer raises the estimate by at most this factor. */
const MOST_GROWTH = 4;

/** Estimates how many bytes the link carries in a moment, so that one transfer keeps no other call waiting for long. */
export class Pace {
  bytes = FIRST_BYTES;
  readonly #momentMs: number;

  constructor(timeoutMs: number) {
    this.#momentMs = Math.min(timeoutMs / 5, 500);
  }

  observe(bytes: number, ms: number): void {
    // The time of a small transfer says nothing about the link's width.
    if (bytes < LEAST_BYTES) return;
    const carried = Math.ceil(bytes * Math.min(this.#momentMs / ms, MOST_GROWTH));
    this.bytes = Math.max(carried, ms > this.#momentMs ? LEAST_BYTES : this.bytes);
  }

  /** A transfer that failed may have been too large. */
  observeFailure(bytes: number): void {
    if (bytes > LEAST_BYTES) this.bytes = LEAST_BYTES;
  }
}
