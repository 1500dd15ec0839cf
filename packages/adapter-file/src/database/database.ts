import { type AdapterHost, type Guarantees, type Logger, notApplied } from "@iii-ts/core";
import { throttledWarnings, type Warn } from "@iii-ts/core/adapter";
import { type Deferred, deferred } from "@iii-ts/core/protocol";
import type Sqlite from "better-sqlite3";
import { DiskSpace } from "./disk-space.ts";
import { failedWith, failureBeforeCommit, failureOfCommit, isStorageFault, noRoom } from "./failures.ts";
import type { Locked } from "./lock.ts";
import { LogSyncs } from "./log-syncs.ts";
import { Snapshots } from "./snapshots.ts";
import { SpaceReclaimer } from "./space-reclaimer.ts";

export type Statement<Row = unknown> = Sqlite.Statement<unknown[], Row>;

export interface Tuning {
  /** How much of the disk's reserve the file may not grow into, from 0 to 1. */
  reserveShare: number;
  /** How many more turns of the event loop a commit waits, so that what the sockets have by then shares its sync. */
  gatherTurns: number;
  /** The log grows as long as the file, but at least to this. */
  leastLogBytes: number;
}

interface Operation {
  work(): unknown;
  addsData: boolean;
  result: unknown;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

/**
 * One connection, with one transaction for all the writes that have gathered. A transaction begins and ends within one
 * synchronous call, so no read can see it half done. Until its sync has ended, its callers get no answer, and reads and
 * the next transaction wait.
 */
export class Database {
  readonly guarantees: Guarantees;
  readonly snapshots: Snapshots;
  readonly #sqlite: Sqlite.Database;
  readonly #log: Logger;
  readonly #warn: Warn;
  readonly #unlock: () => void;
  readonly #space: DiskSpace;
  readonly #reclaimer: SpaceReclaimer;
  readonly #gatherTurns: number;
  readonly #begin: Statement;
  readonly #commit: Statement;
  readonly #changes: Statement<number>;
  readonly #syncs: LogSyncs;
  /** Set while a commit is not yet durable. It resolves when its sync has ended or failed. */
  #syncing: Deferred<void> | undefined;
  /** SQLite's count of changed rows at the latest sync, or nothing if there was a change that it does not count. */
  #syncedChanges: number | undefined;
  #operations: Operation[] = [];
  #scheduled: (() => void)[] = [];
  #beforeCommit: (() => void)[] = [];
  #undo: (() => void)[] = [];
  #turn: NodeJS.Immediate | undefined;
  #isFailing = false;

  constructor(
    { sqlite, unlock }: Locked,
    { log, clock }: Pick<AdapterHost, "log" | "clock">,
    { reserveShare, gatherTurns, leastLogBytes }: Tuning,
  ) {
    this.#gatherTurns = gatherTurns;
    this.guarantees = { survives: "power-loss", shared: false, location: sqlite.name };
    this.#sqlite = sqlite;
    this.#log = log;
    this.#warn = throttledWarnings(log);
    this.#unlock = unlock;
    this.#space = new DiskSpace(sqlite, reserveShare);
    this.snapshots = new Snapshots(sqlite, this.#space);
    this.#reclaimer = new SpaceReclaimer(sqlite, this.snapshots, this.#space, leastLogBytes);
    this.#begin = this.prepare("BEGIN");
    this.#commit = this.prepare("COMMIT");
    this.#changes = this.prepare<number>("SELECT total_changes()").pluck();
    this.#syncs = new LogSyncs(sqlite, clock, () => {
      this.#syncing?.resolve();
      this.#failWaiting(this.#refusal() as Error);
    });
    // An engine killed just before a sync left a commit that can be read but is not yet durable.
    this.#syncs.syncNow();
    this.#reclaimer.reuseLog();
  }

  /** Write a bound limit as `LIMIT +?`: with a bare `?`, SQLite plans the statement again on every call. */
  prepare<Row = unknown>(sql: string): Statement<Row> {
    return this.#sqlite.prepare<unknown[], Row>(sql);
  }

  /** Lets statements call `body` by name. The driver passes it a row's values faster than it builds a result row. */
  define<Values extends unknown[]>(name: string, body: (...values: Values) => void): void {
    this.#sqlite.function(name, { varargs: true, directOnly: true }, body as (...values: unknown[]) => void);
  }

  /** For changes of the schema. */
  exec(sql: string): void {
    this.#sqlite.exec(sql);
    this.#syncedChanges = undefined;
  }

  /** Runs `work` on what is committed and synced: at once, unless a sync is under way. */
  async read<T>(work: () => T): Promise<T> {
    while (this.#isWaitingForDisk) await this.#syncing?.promise;
    const refusal = this.#refusal();
    if (refusal) throw refusal;
    try {
      return work();
    } catch (error) {
      throw isStorageFault(error) ? failureBeforeCommit(this.#sqlite.name, error) : error;
    }
  }

  /**
   * Runs `work` in the next transaction, in the order of the calls. After a rollback it may run again.
   * Work that `addsData` is refused when the file would grow into the disk's reserve.
   */
  write<T>(work: () => T, addsData = false): Promise<T> {
    const refusal = this.#refusal();
    if (refusal) return Promise.reject(refusal);
    return new Promise<T>((resolve, reject) => {
      this.#operations.push({ work, addsData, result: undefined, resolve, reject });
      this.#requestTurn();
    });
  }

  /** As `write`, for work that adds data. */
  add<T>(work: () => T): Promise<T> {
    return this.write(work, true);
  }

  /** Calls `callback` after the next transaction's writes and before their commit, which its own writes join. */
  schedule(callback: () => void): void {
    this.#scheduled.push(callback);
    this.#requestTurn();
  }

  /** For use within a write: runs `step` as the last part of its transaction. */
  beforeCommit(step: () => void): void {
    this.#beforeCommit.push(step);
  }

  /** For use within a write: `undo` puts memory right if its transaction fails. The latest runs first. */
  onRollback(undo: () => void): void {
    this.#undo.push(undo);
  }

  /** Commits the writes that are waiting, then closes. */
  async close(): Promise<void> {
    for (this.#runTurn(); this.#isWaitingForDisk; this.#runTurn()) await this.#syncing?.promise;
    if (!this.#sqlite.open) return;
    this.#reclaimer.stop();
    this.#unlock();
    this.#syncs.close();
    this.snapshots.close();
  }

  #refusal(): Error | undefined {
    const { name, open } = this.#sqlite;
    if (!open) return notApplied(`${name} is closed, because its engine has stopped.`);
    return this.#syncs.fault ? failureBeforeCommit(name, this.#syncs.fault) : undefined;
  }

  #requestTurn(turnsLeft = this.#gatherTurns): void {
    this.#turn ??= setImmediate(() => {
      if (turnsLeft === 0) return this.#runTurn();
      this.#turn = undefined;
      this.#requestTurn(turnsLeft - 1);
    });
  }

  get #isWaitingForDisk(): boolean {
    return this.#syncing !== undefined && !this.#syncs.fault;
  }

  get #hasWork(): boolean {
    return this.#operations.length + this.#scheduled.length > 0;
  }

  #runTurn(): void {
    clearImmediate(this.#turn);
    while (this.#sqlite.open && !this.#syncing && this.#hasWork) this.#transact();
    this.#turn = undefined;
  }

  #transact(): void {
    const operations = this.#operations;
    let running: Operation | undefined;
    let toFailure = failureBeforeCommit;
    try {
      this.#begin.run();
      for (let next = 0; next < operations.length || this.#runScheduled(next); next++) {
        running = operations[next] as Operation;
        running.result = running.work();
        running = undefined;
      }
      for (const step of this.#beforeCommit) step();
      if (operations.some(({ addsData }) => addsData) && !this.#space.hasRoomToCommit()) this.#refuseNewData();
      else {
        toFailure = failureOfCommit;
        this.#commit.run();
        this.#isFailing = false;
        this.#answerOnceSynced(operations.splice(0));
        this.#reclaimer.watch();
      }
    } catch (error) {
      this.#rollBack();
      const failure = toFailure(this.#sqlite.name, error);
      // An operation that is itself at fault fails alone, and the others run again.
      if (running && !isStorageFault(error)) operations.splice(operations.indexOf(running), 1)[0]?.reject(failure);
      else this.#failAll(failure);
    }
    this.#beforeCommit = [];
    this.#undo = [];
  }

  #answerOnceSynced(operations: readonly Operation[]): void {
    const changes = this.#changes.get();
    const hasChanged = changes !== this.#syncedChanges;
    if (hasChanged && !this.#space.isTight) this.#syncs.padding.add();
    const syncing = hasChanged ? this.#syncs.sync() : undefined;
    this.#syncedChanges = changes;
    const answer = (): void => {
      for (const { resolve, result } of operations) resolve(result);
    };
    const fail = (error: unknown): void => {
      for (const { reject } of operations) reject(failureOfCommit(this.#sqlite.name, error));
    };
    if (syncing) this.#holdBackUntil(syncing.then(answer, fail));
    else answer();
  }

  #holdBackUntil(synced: Promise<void>): void {
    this.#syncing = deferred();
    void synced.then(() => {
      this.#syncing?.resolve();
      this.#syncing = undefined;
      if (this.#hasWork) this.#requestTurn();
    });
  }

  /** Tells whether the callbacks added to the `known` operations. */
  #runScheduled(known: number): boolean {
    while (this.#scheduled.length > 0) for (const callback of this.#scheduled.splice(0)) callback();
    return this.#operations.length > known;
  }

  #rollBack(): void {
    for (const undo of this.#undo.reverse()) undo();
    // After some faults SQLite has rolled back already.
    if (this.#sqlite.inTransaction) this.#sqlite.exec("ROLLBACK");
  }

  /** The other operations run again. */
  #refuseNewData(): void {
    this.#rollBack();
    const failure = noRoom(this.#sqlite.name);
    this.#warn({ error: failure.message }, "New data is refused");
    for (const { addsData, reject } of this.#operations) if (addsData) reject(failure);
    this.#operations = this.#operations.filter(({ addsData }) => !addsData);
    // A large transaction has already spilled into the log.
    this.#reclaimer.watch();
  }

  #failWaiting(failure: Error): void {
    if (!this.#isFailing) this.#log.error({ error: failure.message }, "Writes are failing");
    this.#isFailing = true;
    for (const { reject } of this.#operations.splice(0)) reject(failure);
  }

  #failAll(failure: Error): void {
    this.#failWaiting(failure);
    if (failedWith(failure.cause, "FULL")) this.#reclaimer.reuseLog();
    this.#runScheduled(0);
  }
}
