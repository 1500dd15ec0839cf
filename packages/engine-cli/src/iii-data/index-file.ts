// iii keeps each index in a file of its own: one JSON text, wrapped as a string of Rust's rkyv 0.8.
import { createHash } from "node:crypto";
import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { JsonBytes } from "./json-bytes.ts";

const TRAILER_BYTES = 8;
const WINDOW_BYTES = 256 * 1024;

/** Gives nothing for another kind of file, such as the `.bin.tmp` of a save that did not finish. */
export function indexNameOf(fileName: string): string | undefined {
  const [, encoded] = /^((?:[\w.-]|%[\dA-F]{2})*)\.bin$/.exec(fileName) ?? [];
  // macOS puts one of these beside each file that it copies to another file system.
  if (encoded === undefined || encoded.startsWith("._")) return undefined;
  return new URLSearchParams(`name=${encoded}`).get("name") ?? undefined;
}

/** Its owner closes it. What was taken from `json` can be read until then. */
export class IndexFile {
  readonly #descriptor: number;
  readonly #size: number;
  #window = { start: 0, bytes: Buffer.alloc(0) };

  constructor(path: string) {
    this.#descriptor = openSync(path, "r");
    this.#size = fstatSync(this.#descriptor).size;
  }

  get json(): JsonBytes {
    // Most files are small, and this one read then serves all others.
    this.#read(0, 1);
    return new JsonBytes(this.#read, 0, this.#textLength());
  }

  digest(): string {
    const hash = createHash("sha256");
    for (let at = 0; at < this.#size; at += WINDOW_BYTES) hash.update(this.#read(at, at + WINDOW_BYTES));
    return hash.digest("hex");
  }

  close(): void {
    closeSync(this.#descriptor);
  }

  /** A short text is padded with 0xff to 8 bytes. A long one is padded to a multiple of 4, and its length follows. */
  #textLength(): number {
    const padded = this.#size - TRAILER_BYTES;
    if (padded === 0) return this.#read(0, TRAILER_BYTES).findLastIndex((byte) => byte !== 0xff) + 1;
    if (padded > 0) {
      const trailer = this.#read(padded, this.#size);
      const packed = trailer.readUInt32LE(0);
      const length = (packed % 64) + Math.floor(packed / 256) * 64;
      if (trailer.readInt32LE(4) === -padded && Math.ceil(length / 4) * 4 === padded) return length;
    }
    throw new Error("It is cut short, or iii did not write it.");
  }

  readonly #read = (start: number, end: number): Buffer => {
    if (start < this.#window.start || end > this.#window.start + this.#window.bytes.length) {
      // Dead letters are read from last to first, where reading ahead would be wasted.
      const ahead = start < this.#window.start ? 0 : WINDOW_BYTES;
      const bytes = Buffer.allocUnsafe(Math.min(Math.max(end - start, ahead), this.#size - start));
      this.#window = { start, bytes: bytes.subarray(0, readSync(this.#descriptor, bytes, 0, bytes.length, start)) };
    }
    return this.#window.bytes.subarray(start - this.#window.start, end - this.#window.start);
  };
}

export function withIndexFile<T>(path: string, work: (file: IndexFile) => T): T {
  const file = new IndexFile(path);
  try {
    return work(file);
  } finally {
    file.close();
  }
}
