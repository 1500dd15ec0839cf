import type Sqlite from "better-sqlite3";
import { type DiskSpace, LOG_BYTES } from "./disk-space.ts";
import type { Snapshots } from "./snapshots.ts";

const LOOK_AFTER_MS = 500;
/** Also the free pages that a file may keep. */
const PAGES_PER_STEP = 128;

/**
 * Gives free pages back to the file system, a few per turn, once the load has stopped freeing or reusing them.
 * On a disk that is nearly full it does not wait for that, and keeps the log short too.
 */
export class SpaceReclaimer {
  readonly #sqlite: Sqlite.Database;
  readonly #snapshots: Snapshots;
  readonly #space: DiskSpace;
  readonly #leastLogBytes: number;
  #logBytes = 0;
  #timer: NodeJS.Timeout | undefined;
  #lastFreePages = 0;

  constructor(sqlite: Sqlite.Database, snapshots: Snapshots, space: DiskSpace, leastLogBytes: number) {
    this.#leastLogBytes = leastLogBytes;
    this.#space = space;
    this.#snapshots = snapshots;
    this.#sqlite = sqlite;
  }

  /** Call it after each commit. */
  watch(): void {
    this.#attempt(() => this.#shortenLog());
    if (!this.#timer) this.#lookAfter(LOOK_AFTER_MS);
  }

  stop(): void {
    clearTimeout(this.#timer);
  }

  /** Syncs the log and lets the next commit overwrite it, so that a full disk can still take small writes. */
  reuseLog(): void {
    this.#attempt(() => this.#sqlite.pragma("wal_checkpoint(RESTART)"));
  }

  #shortenLog(): void {
    this.#space.committed();
    if (this.#snapshots.isCopying) return;
    this.#fitLogToFile();
    if (this.#space.isLogTooLong) this.#sqlite.pragma("wal_checkpoint(TRUNCATE)");
  }

  /** A short log is soon written over, which syncs faster. A large file's scattered pages are better copied many at once. */
  #fitLogToFile(): void {
    const bytes = Math.min(Math.max(this.#space.fileBytes, this.#leastLogBytes), LOG_BYTES);
    if (bytes === this.#logBytes) return;
    const pageBytes = this.#sqlite.pragma("page_size", { simple: true }) as number;
    this.#sqlite.pragma(`wal_autocheckpoint = ${bytes / pageBytes}`);
    this.#logBytes = bytes;
  }

  #lookAfter(ms: number): void {
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      this.#attempt(() => this.#look());
    }, ms).unref();
  }

  #look(): void {
    const freePages = this.#freePages();
    const isSteady = Math.abs(freePages - this.#lastFreePages) < PAGES_PER_STEP;
    this.#lastFreePages = freePages;
    if (freePages <= PAGES_PER_STEP) return;
    if ((isSteady || this.#space.isTight) && !this.#snapshots.isCopying) this.#reclaim();
    else this.#lookAfter(LOOK_AFTER_MS);
  }

  #reclaim(): void {
    this.#sqlite.exec(`PRAGMA incremental_vacuum(${PAGES_PER_STEP})`);
    this.#shortenLog();
    this.#lastFreePages = this.#freePages();
    if (this.#lastFreePages > PAGES_PER_STEP) this.#lookAfter(1);
    else this.#sqlite.pragma("wal_checkpoint(TRUNCATE)");
  }

  #freePages(): number {
    return this.#sqlite.pragma("freelist_count", { simple: true }) as number;
  }

  #attempt(step: () => void): void {
    try {
      step();
    } catch {
      // No data depends on it. Writes report a failing disk, and the next commit tries again.
    }
  }
}
