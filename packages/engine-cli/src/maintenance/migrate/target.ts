import { isDeepStrictEqual } from "node:util";
import type { Inspect, QueueAdapter, Transfer } from "@iii-ts/core";
import { isHalfMigrated, MIGRATION_MARK } from "@iii-ts/core/worker";
import { describeHolding, holdsJobs, isAboutPlacement, scopesOf } from "@iii-ts/maintenance";
import { refusal } from "../deployment.ts";
import { StoredScope } from "../stored-scope.ts";
import { Inventory } from "./inventory.ts";
import { type Cargo, recordsOf } from "./shipments.ts";
import { inboxesOf, type Store } from "./stores.ts";

/** Deletes every key and every inbox, and keeps the adapter's records. */
export async function clearData(store: Store): Promise<void> {
  for (const inbox of await inboxesOf(store)) await store.queue?.inspect?.remove(inbox);
  for (const scope of await scopesOf(store)) await new StoredScope(store, scope).clear();
}

/**
 * A backend that a migration fills. It is marked first and unmarked last, and no engine starts on a marked one.
 * So all that a marked backend holds came from a migration, and the next run can clear it and start over.
 * That stays right even if the source has been used in between.
 */
export class Target {
  readonly store: Store;
  readonly expected: Inventory = new Inventory();
  /** Whether an earlier run has left it complete. */
  isDone = false;
  readonly #transfer: Transfer;
  readonly #inspect: Inspect;

  constructor(store: Store) {
    this.store = store;
    this.#transfer = store.transfer as Transfer;
    this.#inspect = store.queue?.inspect as Inspect;
  }

  get verifiedBy(): "content" | "counts" {
    return this.#transfer.dump ? "content" : "counts";
  }

  /** Call it once `expected` is complete. */
  async refuseOtherData(): Promise<void> {
    if ((await isHalfMigrated(this.store.queue as QueueAdapter)) || (await this.#isEmpty())) return;
    this.isDone = this.verifiedBy === "content" && (await this.difference()) === undefined;
    if (this.isDone) return;
    throw refusal(
      `${this.store.label} holds data already. Unless that is from a migration that finished, use a new path or prefix.`,
    );
  }

  async markAndClear(): Promise<void> {
    await this.#transfer.load(MIGRATION_MARK, { collecting: false, serial: false, paused: false }, []);
    await clearData(this.store);
    for (const [record] of await recordsOf(this.store)) await this.store.queue?.records?.put(record, undefined);
  }

  async write(cargo: Cargo): Promise<void> {
    if ("record" in cargo) return this.store.queue?.records?.put(cargo.record, cargo.value);
    if ("inbox" in cargo) return this.#transfer.load(cargo.inbox, cargo.switches, cargo.jobs);
    return new StoredScope(this.store, cargo.scope).put(cargo.entries);
  }

  /** Reads the backend back, and names the first thing that is not as expected, if there is one. */
  async difference(): Promise<string | undefined> {
    const { dump } = this.#transfer;
    const records = await recordsOf(this.store);
    for (const name of records.keys()) if (isAboutPlacement(name)) records.delete(name);
    if (!isDeepStrictEqual(records, this.expected.records)) return "the queues' settings";
    if (!dump) return this.#miscounted();
    const found = new Inventory();
    for (const scope of await scopesOf(this.store)) {
      for await (const entries of new StoredScope(this.store, scope).pages()) found.add({ scope, entries });
    }
    for (const inbox of await inboxesOf(this.store)) {
      const switches = await dump.switches(inbox);
      found.add({ inbox, switches, jobs: [] });
      for await (const jobs of dump.jobs(inbox)) found.add({ inbox, switches, jobs });
    }
    return found.differenceFrom(this.expected);
  }

  unmark(): Promise<void> {
    return this.#inspect.remove(MIGRATION_MARK);
  }

  /** An engine that was started on it and got no work leaves only empty inboxes. */
  async #isEmpty(): Promise<boolean> {
    if ((await scopesOf(this.store)).length > 0) return false;
    for (const inbox of await inboxesOf(this.store)) {
      const isCollecting = "topic" in inbox && (await this.#inspect.stats(inbox))?.collecting;
      if (isCollecting || (await holdsJobs(this.store, inbox))) return false;
    }
    return !(await this.#transfer.holdsUncounted?.());
  }

  async #miscounted(): Promise<string | undefined> {
    for (const { inbox, switches, pending, timed, dead } of this.expected.inboxes) {
      const stats = await this.#inspect.stats(inbox);
      if (!stats || stats.dead !== dead || stats.collecting !== switches.collecting) return describeHolding(inbox);
      const counted = stats.waiting + (stats.delayed ?? 0);
      const uncountable = stats.delayed === undefined ? timed : 0;
      if (counted > pending || counted < pending - uncountable) return describeHolding(inbox);
    }
    return undefined;
  }
}
