import { deferred, MIB } from "@iii-ts/protocol";
import type { TakeUp } from "../adapter.ts";

interface WaitingTakeUp {
  run: TakeUp;
  bytes: number;
  resolve(isTakenUp: boolean): void;
}

const MOST_RUNS = 500;
/** A soft bound on the bodies that one exchange brings back. */
const MOST_BYTES = 4 * MIB;

/** The runs that wait for an exchange to take them up. */
export class TakeUps {
  readonly #waiting: WaitingTakeUp[] = [];

  get size(): number {
    return this.#waiting.length;
  }

  add(run: TakeUp, bytes: number): Promise<boolean> {
    const { promise, resolve } = deferred<boolean>();
    this.#waiting.push({ run, bytes, resolve });
    return promise;
  }

  /** Those for the next exchange, if any. They wait until they are removed, so a failed exchange repeats them. */
  next(): WaitingTakeUp[] | undefined {
    if (this.#waiting.length === 0) return undefined;
    let bytes = 0;
    return this.#waiting.slice(0, MOST_RUNS).filter((each) => {
      const fits = bytes < MOST_BYTES;
      bytes += each.bytes;
      return fits;
    });
  }

  remove(count: number): WaitingTakeUp[] {
    return this.#waiting.splice(0, count);
  }
}
