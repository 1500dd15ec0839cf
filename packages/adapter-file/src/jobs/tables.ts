import type { Clock, StoreSignals } from "@iii-ts/core";
import type {
  Admission,
  Changes,
  InboxRow,
  InboxTable,
  IndexEntry,
  IndexRange,
  JobRow,
  KeyName,
  Order,
  Range,
  Tables,
  Texts,
} from "@iii-ts/core/adapter";
import { lengthOf } from "@iii-ts/core/adapter";
import { bulk } from "../database/bulk.ts";
import type { Database } from "../database/database.ts";
import { NEWEST_FORMAT } from "../database/open.ts";
import type { Inboxes, OpenInbox } from "./inboxes.ts";
import { JobReader } from "./job-reader.ts";
import { JobWriter } from "./job-writer.ts";
import type { SharedBodies } from "./shared-bodies.ts";

interface Parts {
  database: Database;
  inboxes: Inboxes;
  bodies: SharedBodies;
  clock: Clock;
  signals: StoreSignals;
}

/** Writes a table that has one value under each key of an inbox. `undefined` deletes the key. */
function valuesWriter(database: Database, table: string, key: string, value: string) {
  const remove = database.prepare(`DELETE FROM ${table} WHERE inbox = ? AND ${key} = ?`);
  const put = bulk(3, (rows) =>
    database.prepare(
      `INSERT OR FAIL INTO ${table} VALUES ${rows} ON CONFLICT DO UPDATE SET ${value} = excluded.${value}`,
    ),
  );
  return (inboxId: number, changes: Iterable<[key: string | number, value: string | number | undefined]>): void => {
    const values: unknown[] = [];
    for (const [name, given] of changes) {
      if (given === undefined) remove.run(inboxId, name);
      else values.push(inboxId, name, given);
    }
    put(values);
  };
}

function prepare(parts: Parts) {
  const { database } = parts;
  return {
    ...parts,
    reader: new JobReader(database),
    writer: new JobWriter(database, parts.bodies),
    tail: database.prepare<number>("SELECT last FROM groups WHERE inbox = ? AND name = ?").pluck(),
    writeTails: valuesWriter(database, "groups", "name", "last"),
    admissions: database
      .prepare<Admission>("SELECT at, jobs FROM admissions WHERE inbox = ? AND at > ? AND at <= ? ORDER BY at LIMIT +?")
      .raw(),
    writeAdmissions: valuesWriter(database, "admissions", "at", "jobs"),
    index: database
      .prepare<IndexEntry>(
        "SELECT name, value FROM index_entries WHERE inbox = ? AND name >= ? AND name < ? ORDER BY name LIMIT +?",
      )
      .raw(),
    writeIndex: valuesWriter(database, "index_entries", "name", "value"),
    format: database.prepare<number>("SELECT user_version FROM pragma_user_version").pluck(),
  };
}

/** The rows of a database that has `JOBS_SCHEMA`. It needs no locks, since one transaction runs at a time. */
export function sqliteTables(parts: Parts): Tables {
  const shared = prepare(parts);
  return {
    list: (topic) => parts.inboxes.list(topic),
    open: (address) => new SqliteTable(shared, parts.inboxes.open(address)),
  };
}

class SqliteTable implements InboxTable {
  readonly now: number;
  readonly inbox: InboxRow | undefined;
  readonly lastSeq: number;
  readonly #shared: ReturnType<typeof prepare>;
  readonly #open: OpenInbox;

  constructor(shared: ReturnType<typeof prepare>, open: OpenInbox) {
    this.now = shared.clock.now();
    this.inbox = open.row;
    this.lastSeq = shared.writer.lastSeq;
    shared.reader.smallTexts = new Map();
    this.#shared = shared;
    this.#open = open;
  }

  find(key: KeyName, values: readonly (string | number)[]): JobRow[] {
    const { id, running } = this.#open;
    const known = key === "seq" ? values.map((seq) => running.get(seq as number)) : [undefined];
    if (known.every((row) => row !== undefined)) return known;
    return this.#shared.reader.find(id, key, values).map((row) => running.get(row.seq) ?? row);
  }

  range(order: Order, range: Range): JobRow[] {
    const { id, running } = this.#open;
    return this.#shared.reader.range(id, order, range).map((row) => running.get(row.seq) ?? row);
  }

  readyFunctions(): string[] {
    return this.#shared.reader.readyFunctions(this.#open.id);
  }

  ready(functions: ReadonlySet<string> | undefined, limit: number): JobRow[] {
    return this.#shared.reader.ready(this.#open.id, functions, limit);
  }

  texts(rows: readonly JobRow[], maxBytes: number): Texts[] {
    const found: Texts[] = [];
    let bytes = 0;
    for (const row of rows) {
      const texts = this.#shared.reader.texts(row.seq);
      found.push(texts);
      bytes += lengthOf(texts);
      if (bytes >= maxBytes) break;
    }
    return found;
  }

  tails(groups: readonly string[]): (number | undefined)[] {
    return groups.map((group) => this.#shared.tail.get(this.#open.id, group));
  }

  admissions({ after, upTo, limit }: Range): Admission[] {
    return this.#shared.admissions.all(this.#open.id, after, upTo, limit);
  }

  index(ranges: readonly IndexRange[]): IndexEntry[][] {
    return ranges.map(({ from, before, limit }) => this.#shared.index.all(this.#open.id, from, before, limit));
  }

  write(changes: Changes): void {
    const { inboxes, writer, signals, writeTails, writeAdmissions } = this.#shared;
    const { inbox, signal } = changes;
    const id = inboxes.save(this.#open, inbox);
    writer.write(id, changes);
    writeTails(id, changes.tails);
    writeAdmissions(id, changes.admissions);
    if (changes.index.length > 0) this.#writeIndex(id, changes.index);
    this.#trackRunning(changes);
    if (signal) signals[signal](inbox.address);
  }

  clear(emptied: InboxRow | undefined): void {
    const { inboxes, signals } = this.#shared;
    const { address } = this.inbox as InboxRow;
    inboxes.retire(this.#open);
    if (emptied) inboxes.save(inboxes.open(address), emptied);
    signals.revoked(address);
  }

  /** The same transaction raises the file's format, since an older engine would leave the index behind the jobs. */
  #writeIndex(inboxId: number, entries: Changes["index"]): void {
    const { database, format, writeIndex } = this.#shared;
    if (format.get() !== NEWEST_FORMAT) database.exec(`PRAGMA user_version = ${NEWEST_FORMAT}`);
    writeIndex(inboxId, entries);
  }

  #trackRunning({ deleted, updated }: Changes): void {
    if (deleted.length + updated.length === 0) return;
    const { running } = this.#open;
    const track = (seq: number, row?: JobRow): unknown => (row?.lease ? running.set(seq, row) : running.take(seq));
    for (const { seq } of deleted) track(seq);
    for (const { after } of updated) track(after.seq, after);
    this.#shared.database.onRollback(() => {
      for (const row of deleted) track(row.seq, row);
      for (const { before } of updated) track(before.seq, before);
    });
  }
}
