import { resolve } from "node:path";
import { type BackendWithoutOutbox, withOutbox } from "@iii-ts/adapter-kit";
import {
  type Commit,
  compareKeys,
  deriveStateAdapter,
  duration,
  type Entry,
  type Key,
  notApplied,
  outcomeUnknown,
  registerAdapter,
  settings,
  z,
} from "@iii-ts/core";
import Database from "better-sqlite3";

type Row = Key & Omit<Entry, "expiresAt"> & { expiresAt: number | null };

const SCHEMA = `
  PRAGMA journal_mode = WAL;
  PRAGMA synchronous = FULL;
  CREATE TABLE IF NOT EXISTS entries (
    scope TEXT, key TEXT, value TEXT NOT NULL, version TEXT NOT NULL, expiresAt REAL, PRIMARY KEY (scope, key)
  );
  CREATE INDEX IF NOT EXISTS by_expiry ON entries (expiresAt) WHERE expiresAt IS NOT NULL;`;

function entryOf({ value, version, expiresAt }: Row): Entry {
  return expiresAt === null ? { value, version } : { value, version, expiresAt };
}

/** Four methods on one SQLite table, which the engines of one machine may share. */
export function openTable(path: string): BackendWithoutOutbox {
  const db = new Database(path).exec(SCHEMA);
  const get = db.prepare<[string, string], Row>("SELECT * FROM entries WHERE scope = ? AND key = ?");
  const from = db.prepare<[string, string], Row>("SELECT * FROM entries WHERE scope = ? AND key >= ? ORDER BY key");
  const put = db.prepare("REPLACE INTO entries VALUES (?, ?, ?, ?, ?)");
  const remove = db.prepare("DELETE FROM entries WHERE scope = ? AND key = ?");
  const expiring = db.prepare<[number], Key & { expiresAt: number }>(
    "SELECT scope, key, expiresAt FROM entries WHERE expiresAt IS NOT NULL ORDER BY expiresAt LIMIT ?",
  );

  const read = db.transaction((keys: readonly Key[], maxBytes: number) => {
    const entries: (Entry | undefined)[] = [];
    let bytes = 0;
    for (const { scope, key } of keys) {
      const row = get.get(scope, key);
      entries.push(row && entryOf(row));
      bytes += row?.value.length ?? 0;
      if (bytes >= maxBytes) break;
    }
    return entries;
  });

  function apply({ checks, writes }: Commit): boolean {
    if (checks.some(({ scope, key, version }) => (get.get(scope, key)?.version ?? null) !== version)) return false;
    for (const { scope, key, entry } of writes) {
      if (entry) put.run(scope, key, entry.value, entry.version, entry.expiresAt ?? null);
      else remove.run(scope, key);
    }
    return true;
  }

  return {
    guarantees: { survives: "power-loss", shared: true, location: path },
    listGroups: async () => db.prepare<[], string>("SELECT DISTINCT scope FROM entries").pluck().all(),
    destroy: async () => void db.close(),
    transactional: {
      read: async (keys, maxBytes) => ({ now: Date.now(), entries: read(keys, maxBytes) }),
      async scan(scope, { prefix, after, limit, maxBytes }) {
        const entries: (Entry & { key: string })[] = [];
        let bytes = 0;
        const start = after !== undefined && compareKeys(after, prefix) > 0 ? after : prefix;
        for (const row of from.iterate(scope, start)) {
          if (row.key === after) continue;
          if (!row.key.startsWith(prefix)) break;
          if (entries.length >= limit || (entries.length > 0 && bytes >= maxBytes))
            return { now: Date.now(), entries, more: true };
          entries.push({ key: row.key, ...entryOf(row) });
          bytes += row.value.length;
        }
        return { now: Date.now(), entries, more: false };
      },
      expiring: async (limit) => ({ now: Date.now(), entries: expiring.all(limit) }),
      async commit(batch) {
        let held: boolean[] | undefined;
        try {
          return db.transaction(() => (held = batch.map(apply))).immediate();
        } catch (error) {
          // Only a failure of the COMMIT itself leaves doubt.
          throw (held ? outcomeUnknown : notApplied)(`The table could not be written: ${error}`, error);
        }
      },
    },
  };
}

registerAdapter({
  kind: "state",
  name: "table",
  lacks: [],
  schema: settings({ path: z.string(), lease_ms: duration().optional() }),
  create: async (engine, { path, lease_ms }) =>
    deriveStateAdapter(await withOutbox(engine, { ...openTable(resolve(engine.baseDir, path)), leaseMs: lease_ms })),
});
