import type Sqlite from "better-sqlite3";
import type { Snapshots } from "../backup/snapshots.ts";

const LOOK_AFTER_MS = 500;
/** Also the free pages that a file may keep. */
const PAGES_PER_STEP = 128;

/** Gives free pages back to the file system, a few per turn, once the load has stopped freeing or reusing them. */
export class SpaceReclaimer {
  readonly #sqlite: Sqlite.Database;
  readonly #snapshots: Snapshots;
  #timer: NodeJS.Timeout | undefined;
  #lastFreePages = 0;

  constructor(sqlite: Sqlite.Database, snapshots: Snapshots) {
    this.#snapshots = snapshots;
    this.#sqlite = sqlite;
  }

  watch(): void {
    if (!this.#timer) this.#lookAfter(LOOK_AFTER_MS);
  }

  stop(): void {
    clearTimeout(this.#timer);
  }

  /** Syncs the log and lets the next commit overwrite it, so that a full disk can still take small writes. */
  reuseLog(): void {
    this.#attempt(() => this.#sqlite.pragma("wal_checkpoint(RESTART)"));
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
    if (isSteady && !this.#snapshots.isCopying) this.#reclaim();
    else this.#lookAfter(LOOK_AFTER_MS);
  }

  #reclaim(): void {
    this.#sqlite.exec(`PRAGMA incremental_vacuum(${PAGES_PER_STEP})`);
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
