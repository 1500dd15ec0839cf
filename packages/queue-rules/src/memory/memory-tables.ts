import type { Clock } from "@iii-ts/protocol";
import { OrderedMap } from "@js-sdsl/ordered-map";
import type { StoreSignals } from "../claims.ts";
import { InboxMap } from "../inbox-map.ts";
import type { Changes, InboxTable, IndexEntry, IndexRange, Range, Tables } from "../row-store.ts";
import type { Admission, InboxRow, JobRow, Texts } from "../rows.ts";
import { RowIndexes, valuesIn } from "./row-indexes.ts";

interface Surroundings {
  inboxes: InboxMap<MemoryTable>;
  clock: Clock;
  signals: StoreSignals;
}

/** Rows that last as long as the process. A write takes effect at once, and cannot fail. */
export function memoryTables(clock: Clock, signals: StoreSignals): Tables {
  const inboxes = new InboxMap<MemoryTable>();
  return {
    list: (topic) => inboxes.list(topic),
    open: (address) => inboxes.get(address) ?? new MemoryTable({ inboxes, clock, signals }),
  };
}

class MemoryTable extends RowIndexes implements InboxTable {
  inbox: InboxRow | undefined;
  readonly #around: Surroundings;
  readonly #texts = new Map<string, Texts>();
  readonly #tails = new Map<string, number>();
  readonly #admissions = new OrderedMap<number, Admission>();
  readonly #index = new OrderedMap<string, IndexEntry>();

  constructor(around: Surroundings, inbox?: InboxRow) {
    super();
    this.#around = around;
    this.inbox = inbox;
  }

  get now(): number {
    return this.#around.clock.now();
  }

  texts(rows: readonly JobRow[]): Texts[] {
    return rows.map(({ id }) => this.#texts.get(id) as Texts);
  }

  tails(groups: readonly string[]): (number | undefined)[] {
    return groups.map((group) => this.#tails.get(group));
  }

  admissions({ after, upTo, limit }: Range): Admission[] {
    return valuesIn(this.#admissions, after, limit, ([at]) => at <= upTo);
  }

  index(ranges: readonly IndexRange[]): IndexEntry[][] {
    return ranges.map(({ from, before, limit }) => {
      const first = this.#index.getElementByKey(from);
      const rest = valuesIn(this.#index, from, limit, ([name]) => name < before);
      return first ? [first, ...rest].slice(0, limit) : rest;
    });
  }

  write({ inbox, deleted, updated, added, tails, admissions, index, signal }: Changes): void {
    if (!this.inbox) this.#around.inboxes.set(inbox.address, this);
    this.inbox = inbox;
    for (const row of deleted) {
      this.delete(row);
      this.#texts.delete(row.id);
    }
    // One job may take over a key from another, so all give theirs up first.
    for (const { before } of updated) this.delete(before);
    for (const { after, notes } of updated) {
      this.add(after);
      if (notes) this.#texts.set(after.id, { ...(this.#texts.get(after.id) as Texts), ...notes });
    }
    for (const { row, texts } of added) {
      this.add(row);
      this.#texts.set(row.id, texts);
    }
    for (const [group, seq] of tails) {
      if (seq === undefined) this.#tails.delete(group);
      else this.#tails.set(group, seq);
    }
    for (const [at, jobs] of admissions) {
      if (jobs === undefined) this.#admissions.eraseElementByKey(at);
      else this.#admissions.setElement(at, [at, jobs]);
    }
    for (const [name, value] of index) {
      if (value === undefined) this.#index.eraseElementByKey(name);
      else this.#index.setElement(name, [name, value]);
    }
    if (signal) this.#around.signals[signal](inbox.address);
  }

  clear(inbox: InboxRow | undefined): void {
    const { inboxes, signals } = this.#around;
    const { address } = this.inbox as InboxRow;
    if (inbox) inboxes.set(address, new MemoryTable(this.#around, inbox));
    else inboxes.delete(address);
    signals.revoked(address);
  }
}
