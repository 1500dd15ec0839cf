import { type Commit, compareKeys, type Entry, type Key, type ScanRequest, type Version } from "@iii-ts/core";
import type { ScannedEntry } from "@iii-ts/core/adapter";
import { bulk } from "../database/bulk.ts";
import type { Database, Statement } from "../database/database.ts";
import { distinctNames, justAfter } from "../database/text-order.ts";
import { type Seen, SeenKeys, seenOf } from "./seen-keys.ts";

/** Values stay out of the key index, where each comparison would have to load them. */
export const ENTRIES_SCHEMA = `
  CREATE TABLE entries (
    row INTEGER PRIMARY KEY,
    scope TEXT NOT NULL,
    key TEXT NOT NULL,
    version TEXT NOT NULL,
    expires_at REAL,
    value TEXT NOT NULL
  ) STRICT;
  CREATE UNIQUE INDEX entries_by_key ON entries (scope, key);
  CREATE INDEX entries_by_expiry ON entries (expires_at) WHERE expires_at IS NOT NULL;
`;

type Row<Name> = [name: Name, version: Version, expiresAt: number | null, value: string];

function toEntry([, version, expiresAt, value]: Row<unknown>): Entry {
  return expiresAt === null ? { value, version } : { value, version, expiresAt };
}

export class Entries {
  readonly #seen = new SeenKeys();
  /** The rows of `#replace` that the open transaction has yet to write. */
  #replacements: unknown[] = [];
  #taken: Row<number> | undefined;
  readonly #get: Statement;
  readonly #locate: Statement<[row: number, version: Version, expiresAt: number | null]>;
  readonly #range: Statement<Row<string>>;
  readonly #expiring: Statement<Key & { expiresAt: number }>;
  readonly #firstScope: Statement<string>;
  readonly #insert: Statement;
  readonly #update: Statement;
  readonly #updateWithExpiry: Statement;
  readonly #delete: Statement;
  readonly #replace: (values: readonly unknown[]) => void;
  readonly #erase: Statement;

  constructor(database: Database) {
    database.define("take_entry", (...row: Row<number>) => {
      this.#taken = row;
    });
    this.#get = database
      .prepare("SELECT take_entry(row, version, expires_at, value) FROM entries WHERE scope = ? AND key = ?")
      .pluck();
    this.#locate = database
      .prepare<[number, Version, number | null]>(
        "SELECT row, version, expires_at FROM entries WHERE scope = ? AND key = ?",
      )
      .raw();
    this.#range = database
      .prepare<Row<string>>(
        "SELECT key, version, expires_at, value FROM entries WHERE scope = ? AND key >= ? ORDER BY key",
      )
      .raw();
    this.#expiring = database.prepare(
      "SELECT scope, key, expires_at AS expiresAt FROM entries WHERE expires_at IS NOT NULL ORDER BY expires_at LIMIT +?",
    );
    this.#firstScope = database
      .prepare<string>("SELECT scope FROM entries WHERE scope >= ? ORDER BY scope LIMIT 1")
      .pluck();
    this.#insert = database.prepare(
      "INSERT INTO entries (scope, key, version, expires_at, value) VALUES (?, ?, ?, ?, ?)",
    );
    this.#update = database.prepare("UPDATE entries SET version = ?, value = ? WHERE row = ?");
    this.#updateWithExpiry = database.prepare(
      "UPDATE entries SET version = ?, expires_at = ?, value = ? WHERE row = ?",
    );
    this.#delete = database.prepare("DELETE FROM entries WHERE row = ?");
    this.#replace = bulk(5, (rows) =>
      database.prepare(
        `INSERT OR FAIL INTO entries (scope, key, version, expires_at, value) VALUES ${rows} ON CONFLICT (scope, key)
       DO UPDATE SET (version, expires_at, value) = (excluded.version, excluded.expires_at, excluded.value)`,
      ),
    );
    this.#erase = database.prepare("DELETE FROM entries WHERE scope = ? AND key = ?");
  }

  read(keys: readonly Key[], maxBytes: number): (Entry | undefined)[] {
    this.#seen.makeRoom();
    const entries: (Entry | undefined)[] = [];
    let bytes = 0;
    for (const key of keys) {
      const entry = this.#readOne(key);
      entries.push(entry);
      bytes += entry?.value.length ?? 0;
      if (entry && bytes >= maxBytes) break;
    }
    return entries;
  }

  scan(scope: string, { prefix, after, limit, maxBytes }: ScanRequest): { entries: ScannedEntry[]; more: boolean } {
    const resumeAt = justAfter(after);
    const entries: ScannedEntry[] = [];
    let bytes = 0;
    for (const row of this.#range.iterate(scope, compareKeys(resumeAt, prefix) > 0 ? resumeAt : prefix)) {
      if (!row[0].startsWith(prefix)) break;
      if (entries.length >= limit || (bytes > 0 && bytes >= maxBytes)) return { entries, more: true };
      entries.push({ key: row[0], ...toEntry(row) });
      bytes += row[3].length;
    }
    return { entries, more: false };
  }

  expiring(limit: number): (Key & { expiresAt: number })[] {
    return this.#expiring.all(limit);
  }

  scopesAfter(after: string | undefined, limit: number): string[] {
    return distinctNames(this.#firstScope, [], limit, after);
  }

  /** Applies each commit's writes if its checks hold, and tells which did. */
  apply(batch: readonly Commit[]): boolean[] {
    const held = batch.map(({ checks, writes }) => {
      this.#seen.makeRoom();
      if (!checks.every((check) => (this.#find(check)?.version ?? null) === check.version)) return false;
      for (const write of writes) this.#write(write, write.entry);
      return true;
    });
    this.#writeReplacements();
    return held;
  }

  /** For a transaction that has failed. */
  forget(): void {
    this.#seen.clear();
    this.#replacements = [];
  }

  #readOne(key: Key): Entry | undefined {
    const seen = this.#seen.get(key);
    if (seen === null || seen?.entry) return seen?.entry;
    this.#get.get(key.scope, key.key);
    const row = this.#taken;
    this.#taken = undefined;
    const entry = row && toEntry(row);
    this.#seen.set(key, row && entry ? seenOf(row[0], entry) : null);
    return entry;
  }

  /** No `entry` deletes the key. */
  #write(key: Key, entry: Entry | undefined): void {
    const stored = this.#seen.get(key);
    if (stored === undefined) {
      // For a key that nobody has asked about, one statement is cheaper than a lookup and a write.
      if (entry) this.#replacements.push(key.scope, key.key, entry.version, entry.expiresAt, entry.value);
      else {
        this.#writeReplacements();
        this.#erase.run(key.scope, key.key);
      }
    } else if (!entry) {
      if (stored) this.#delete.run(stored.row);
      this.#seen.set(key, null);
    } else if (stored) {
      // SQLite opens the index of every column that is named.
      if (stored.expiresAt === entry.expiresAt) this.#update.run(entry.version, entry.value, stored.row);
      else this.#updateWithExpiry.run(entry.version, entry.expiresAt, entry.value, stored.row);
      this.#seen.set(key, seenOf(stored.row, entry));
    } else {
      const { lastInsertRowid } = this.#insert.run(key.scope, key.key, entry.version, entry.expiresAt, entry.value);
      this.#seen.set(key, seenOf(Number(lastInsertRowid), entry));
    }
  }

  #writeReplacements(): void {
    if (this.#replacements.length > 0) this.#replace(this.#replacements.splice(0));
  }

  #find(key: Key): Seen | null {
    let seen = this.#seen.get(key);
    if (seen === undefined) {
      this.#writeReplacements();
      const [row, version, expiresAt] = this.#locate.get(key.scope, key.key) ?? [];
      seen =
        row === undefined
          ? null
          : { row, version: version as Version, expiresAt: expiresAt ?? undefined, entry: undefined };
      this.#seen.set(key, seen);
    }
    return seen;
  }
}
