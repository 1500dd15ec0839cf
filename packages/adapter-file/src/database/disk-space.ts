import fs from "node:fs";
import { MIB } from "@iii-ts/core/protocol";
import type Sqlite from "better-sqlite3";

/** The most that the write-ahead log holds before it is copied into the file. */
export const LOG_BYTES = 64 * MIB;
const LARGEST_RESERVE_BYTES = 128 * MIB;
/** What two full logs take, with the room to copy them into their files. */
const LOGS_AT_WORST_BYTES = 4 * LOG_BYTES;
/** How long a measurement holds on a disk with plenty of room. */
const MEASURE_EVERY_MS = 100;

/**
 * Keeps the last of the disk for the work that frees space. Running, finishing and deleting jobs all write to the
 * log first, so on a disk that is really full they would fail too, and nothing could empty it.
 */
export class DiskSpace {
  readonly #path: string;
  readonly #reserveShare: number;
  readonly #pageBytes: number;
  readonly #pageCount: Sqlite.Statement<[], number>;
  /** The file's size at the latest measurement after a commit. */
  #committedPages = 0;
  #measuredAt = -Infinity;
  #freeBytes = Infinity;
  #reserveBytes = 0;

  /** `reserveShare` is how much of the reserve this file's growth has to leave free. */
  constructor(sqlite: Sqlite.Database, reserveShare: number) {
    this.#path = sqlite.name;
    this.#reserveShare = reserveShare;
    this.#pageBytes = sqlite.pragma("page_size", { simple: true }) as number;
    this.#pageCount = sqlite.prepare<[], number>("PRAGMA page_count").pluck();
    this.committed();
  }

  get fileBytes(): number {
    return this.#committedPages * this.#pageBytes;
  }

  /** Whether the disk has no room for full logs. Free pages should then go back at once. */
  get isTight(): boolean {
    return this.#freeBytes < this.#reserveBytes + LOGS_AT_WORST_BYTES;
  }

  /** Whether the log should be emptied now, ahead of its usual size. */
  get isLogTooLong(): boolean {
    const log = this.isTight && fs.statSync(`${this.#path}-wal`, { throwIfNoEntry: false });
    return log ? log.size > this.#reserveBytes / 16 : false;
  }

  hasRoomFor(bytes: number): boolean {
    this.#measure();
    return this.#freeBytes - bytes >= this.#reserveBytes * this.#reserveShare;
  }

  /** Whether the open transaction fits. Each new page is written twice: to the log, and then to the file. */
  hasRoomToCommit(): boolean {
    const bytes = 2 * ((this.#pageCount.get() as number) - this.#committedPages) * this.#pageBytes;
    return bytes <= 0 || (!this.isTight && bytes < LOG_BYTES) || this.hasRoomFor(bytes);
  }

  committed(): void {
    if (!this.isTight && performance.now() - this.#measuredAt < MEASURE_EVERY_MS) return;
    this.#measuredAt = performance.now();
    this.#committedPages = this.#pageCount.get() as number;
    this.#measure();
  }

  #measure(): void {
    const { blocks, bavail, bsize } = fs.statfsSync(this.#path);
    // Some file systems report no size at all.
    this.#freeBytes = blocks > 0 ? bavail * bsize : Infinity;
    this.#reserveBytes = Math.min(LARGEST_RESERVE_BYTES, (blocks * bsize) / 4);
  }
}
