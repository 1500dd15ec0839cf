import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { type Clock, systemClock } from "@iii-ts/core";
import type Sqlite from "better-sqlite3";
import { LogPadding } from "./log-padding.ts";

/** For a quicker sync, the way to another thread and back would add too much to an idle write. */
const SLOW_MS = 1;
/** How much a slower sync counts in the usual time. */
const SLOWER_WEIGHT = 1 / 8;
const RETRY_MS = 250;

/**
 * Syncs the write-ahead log after a commit, in SQLite's place, so that a slow disk need not hold up the event loop.
 * SQLite still makes the syncs of a checkpoint.
 */
export class LogSyncs {
  /** Why the latest commit is not durable, from a failed sync until that is mended. */
  fault: unknown;
  readonly #sqlite: Sqlite.Database;
  readonly #onFault: () => void;
  readonly #descriptor: number;
  readonly padding: LogPadding;
  readonly #slowMs: number;
  #usualMs = 0;

  constructor(sqlite: Sqlite.Database, clock: Clock, onFault: () => void) {
    // A test that moves its own clock takes an idle event loop to mean that the engine has finished.
    this.#slowMs = clock === systemClock ? SLOW_MS : Infinity;
    this.#sqlite = sqlite;
    this.#onFault = onFault;
    this.#descriptor = fs.openSync(`${sqlite.name}-wal`, "r+");
    this.padding = new LogPadding(this.#descriptor);
  }

  /** For the start. It throws if the disk fails. */
  syncNow(): void {
    fs.fdatasyncSync(this.#descriptor);
  }

  /** Gives nothing if it is done already. The promise rejects only if the database closes on a failing disk. */
  sync(): Promise<void> | undefined {
    const startedAt = performance.now();
    const note = (): void => {
      const ms = performance.now() - startedAt;
      // A quicker one counts in full: a busy event loop hears late of another thread's sync, whatever the disk does.
      this.#usualMs = Math.min(ms, this.#usualMs + (ms - this.#usualMs) * SLOWER_WEIGHT);
    };
    if (this.#usualMs > this.#slowMs) {
      return new Promise((resolve) => {
        fs.fdatasync(this.#descriptor, (error) => resolve(error ? this.#mend(error) : note()));
      });
    }
    try {
      this.syncNow();
    } catch (error) {
      return this.#mend(error);
    }
    return void note();
  }

  close(): void {
    fs.closeSync(this.#descriptor);
  }

  /**
   * A second sync could succeed without writing what the first lost, and a gap in the log would take all later commits
   * with it. So the log is copied into the file, and starts again.
   */
  async #mend(fault: unknown): Promise<void> {
    this.fault = fault;
    this.#onFault();
    while (!this.#emptyLog()) {
      if (!this.#sqlite.open) throw fault;
      await sleep(RETRY_MS);
    }
    this.fault = undefined;
  }

  #emptyLog(): boolean {
    try {
      return this.#sqlite.pragma("wal_checkpoint(TRUNCATE)", { simple: true }) === 0;
    } catch {
      return false;
    }
  }
}
