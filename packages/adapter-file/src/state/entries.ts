import { compareKeys, type Entry, type Key, type ScanRequest, type Version } from "@iii-ts/core";
import { keyId, type ScannedEntry } from "@iii-ts/core/adapter";
import type { Database, Statement } from "../database/database.ts";
import { distinctNames, justAfter } from "../database/text-order.ts";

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

const MOST_SEEN = 4096;

type Row<Name> = [name: Name, version: Version, expiresAt: number | null, value: string];
/** `null` for a missing key. */
type Seen = { row: number; version: Version } | null;

function toEntry([, version, expiresAt, value]: Row<unknown>): Entry {
  return expiresAt === null ? { value, version } : { value, version, expiresAt };
}

export class Entries {
  /** Keys lately read or written. Nobody else writes the file, so a check or a write of one needs no lookup. */
  #seen = new Map<string, Seen>();
  #taken: Row<number> | undefined;
  readonly #get: Statement;
  readonly #locate: Statement<Seen>;
  readonly #range: Statement<Row<string>>;
  readonly #expiring: Statement<Key & { expiresAt: number }>;
  readonly #firstScope: Statement<string>;
  readonly #insert: Statement;
  readonly #update: Statement;
  readonly #delete: Statement;
  readonly #replace: Statement;
  readonly #erase: Statement;

  constructor(database: Database) {
    database.define("take_entry", (...row: Row<number>) => {
      this.#taken = row;
    });
    this.#get = database
      .prepare("SELECT take_entry(row, version, expires_at, value) FROM entries WHERE scope = ? AND key = ?")
      .pluck();
    this.#locate = database.prepare("SELECT row, version FROM entries WHERE scope = ? AND key = ?");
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
    this.#update = database.prepare("UPDATE entries SET version = ?, expires_at = ?, value = ? WHERE row = ?");
    this.#delete = database.prepare("DELETE FROM entries WHERE row = ?");
    this.#replace = database.prepare(
      `INSERT INTO entries (scope, key, version, expires_at, value) VALUES (?, ?, ?, ?, ?) ON CONFLICT (scope, key)
       DO UPDATE SET (version, expires_at, value) = (excluded.version, excluded.expires_at, excluded.value)`,
    );
    this.#erase = database.prepare("DELETE FROM entries WHERE scope = ? AND key = ?");
  }

  read(keys: readonly Key[], maxBytes: number): (Entry | undefined)[] {
    if (this.#seen.size + keys.length > MOST_SEEN) this.forgetSeen();
    const entries: (Entry | undefined)[] = [];
    let bytes = 0;
    for (const key of keys) {
      this.#get.get(key.scope, key.key);
      const row = this.#taken;
      this.#taken = undefined;
      this.#seen.set(keyId(key), row ? { row: row[0], version: row[1] } : null);
      entries.push(row && toEntry(row));
      bytes += row?.[3].length ?? 0;
      if (row && bytes >= maxBytes) break;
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

  versionOf(key: Key): Version | null {
    return this.#find(keyId(key), key)?.version ?? null;
  }

  /** No `entry` deletes the key. */
  write(key: Key, entry: Entry | undefined): void {
    const id = keyId(key);
    const stored = this.#seen.get(id);
    if (stored === undefined) {
      // For a key that nobody has asked about, one statement is cheaper than a lookup and a write.
      if (entry) this.#replace.run(key.scope, key.key, entry.version, entry.expiresAt, entry.value);
      else this.#erase.run(key.scope, key.key);
    } else if (!entry) {
      if (stored) this.#delete.run(stored.row);
      this.#seen.set(id, null);
    } else if (stored) {
      this.#update.run(entry.version, entry.expiresAt, entry.value, stored.row);
      stored.version = entry.version;
    } else {
      const { lastInsertRowid } = this.#insert.run(key.scope, key.key, entry.version, entry.expiresAt, entry.value);
      this.#seen.set(id, { row: Number(lastInsertRowid), version: entry.version });
    }
  }

  forgetSeen(): void {
    this.#seen = new Map();
  }

  #find(id: string, { scope, key }: Key): Seen {
    let seen = this.#seen.get(id);
    if (seen === undefined) {
      if (this.#seen.size >= MOST_SEEN) this.forgetSeen();
      seen = this.#locate.get(scope, key) ?? null;
      this.#seen.set(id, seen);
    }
    return seen;
  }
}
