import fs from "node:fs";
import { MIB } from "@iii-ts/core/protocol";

const ZEROS = Buffer.alloc(MIB);

/**
 * Makes the write-ahead log longer than SQLite needs it. A sync of a file that has grown has to store its new size and
 * blocks too, which takes twice as long. SQLite reads a log only as far as its checksums hold, and so ignores the zeros.
 */
export class LogPadding {
  readonly #descriptor: number;
  #paddedBytes = 0;

  constructor(descriptor: number) {
    this.#descriptor = descriptor;
  }

  /** Call it between a commit and its sync. */
  add(): void {
    try {
      const { size } = fs.fstatSync(this.#descriptor);
      if (size !== this.#paddedBytes) this.#paddedBytes = size + fs.writeSync(this.#descriptor, ZEROS, 0, MIB, size);
    } catch {
      // No data depends on it, and the sync reports a failing disk.
    }
  }
}
