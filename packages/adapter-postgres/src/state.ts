import { type Commit, deriveStateAdapter, type Entry, type Key, type Transactional, type Version } from "@iii-ts/core";
import { keyId } from "@iii-ts/core/adapter";
import { NOW } from "./database/schema.ts";
import type { Store } from "./database/store.ts";
import type { Transaction } from "./database/transaction.ts";
import { createQueue, type Queue } from "./jobs/queue.ts";

/** Keys share this many locks, since the server has room for only a few thousand. */
const LOCKS = 64;

type Stored = [version: Version | null, expiresAt: number | null, value: string | null];

/** Joins each of the keys in $1 and $2 with its entry in the store $3, if it has one. */
const ASKED = `unnest($1::text[], $2::text[]) WITH ORDINALITY AS asked (scope, key) LEFT JOIN LATERAL (
  SELECT ctid AS place, version, expires_at, length, value FROM entries
  WHERE store = $3 AND scope = asked.scope AND key = asked.key LIMIT 1
) entry ON true`;

function toEntry([version, expiresAt, value]: Stored): Entry | undefined {
  if (version === null || value === null) return undefined;
  return expiresAt === null ? { value, version } : { value, version, expiresAt };
}

function namesOf(keys: readonly Key[]): [scopes: string[], keys: string[]] {
  return [keys.map(({ scope }) => scope), keys.map(({ key }) => key)];
}

/**
 * Locks the keys in one fixed order, and gives the versions of those that are checked. A row lock would miss a key
 * that does not exist. Commits that only check a key share its lock.
 */
async function lockKeys(transaction: Transaction, store: Store, batch: readonly Commit[]) {
  const checked = new Map(batch.flatMap(({ checks }) => checks).map((check) => [keyId(check), check]));
  const [read, written] = [[...checked.values()], batch.flatMap(({ writes }) => writes)];
  const [, versions] = await Promise.all([
    transaction.query(
      `SELECT count(CASE WHEN writes THEN pg_advisory_xact_lock(hashtext($3), lock)
         ELSE pg_advisory_xact_lock_shared(hashtext($3), lock) END)
       FROM (
         SELECT hashtext(scope || key) & ${LOCKS - 1} AS lock, max(ordinality) > $4 AS writes
         FROM unnest($1::text[], $2::text[]) WITH ORDINALITY AS asked (scope, key) GROUP BY 1 ORDER BY 1
       ) locks`,
      [...namesOf([...read, ...written]), store.id, read.length],
    ),
    transaction.query<[Version | null]>(`SELECT version FROM ${ASKED} ORDER BY ordinality`, [
      ...namesOf(read),
      store.name,
    ]),
  ]);
  return new Map([...checked.keys()].map((id, index) => [id, versions[index]?.[0]]));
}

async function commit(transaction: Transaction, store: Store, queue: Queue, batch: readonly Commit[]) {
  const versions = await lockKeys(transaction, store, batch);
  const latest = new Map<string, Commit["writes"][number]>();
  const held = batch.map(({ checks, writes }) => {
    if (checks.some((check) => versions.get(keyId(check)) !== check.version)) return false;
    for (const write of writes) {
      versions.set(keyId(write), write.entry?.version ?? null);
      latest.set(keyId(write), write);
    }
    return true;
  });
  const writes = [...latest.values()];
  transaction.sendRows(
    `DELETE FROM entries WHERE ctid = ANY(ARRAY(SELECT place FROM ${ASKED}))`,
    writes.flatMap(({ scope, key, entry }) => (entry ? [] : [[scope, key]])),
    store.name,
  );
  transaction.sendRows(
    `INSERT INTO entries SELECT $7, * FROM unnest($1::text[], $2::text[], $3::text[], $4::float8[], $5::int[], $6::text[])
     ON CONFLICT (store, scope, key) DO UPDATE SET (version, expires_at, length, value)
       = (excluded.version, excluded.expires_at, excluded.length, excluded.value)`,
    writes.flatMap(({ scope, key, entry }) =>
      entry ? [[scope, key, entry.version, entry.expiresAt, entry.value.length, entry.value]] : [],
    ),
    store.name,
  );
  const jobs = batch.flatMap((each, index) => (held[index] ? each.jobs : []));
  if (jobs.length > 0) await queue.add(transaction, jobs);
  return held;
}

export function createState(store: Store): ReturnType<typeof deriveStateAdapter> {
  const { database } = store;
  const queue = createQueue(store);
  const withNow = <Row extends unknown[]>(sql: string, values: unknown[]): Promise<[now: number, rows: Row[]]> =>
    database.transact("read", async (transaction) => {
      const [[now], rows] = await Promise.all([
        transaction.query<[number]>(`SELECT ${NOW}`, []),
        transaction.query<Row>(sql, values),
      ]);
      return [now?.[0] as number, rows];
    });

  const transactional: Transactional = {
    outbox: queue.adapter,
    async read(keys, maxBytes) {
      const [now, rows] = await withNow<Stored>(
        `SELECT version, expires_at, value FROM (
           SELECT *, sum(length) OVER (ORDER BY ordinality ROWS UNBOUNDED PRECEDING EXCLUDE CURRENT ROW) AS before
           FROM ${ASKED}
         ) found WHERE before IS NULL OR before < $4::float8 ORDER BY ordinality`,
        [...namesOf(keys), store.name, maxBytes],
      );
      return { now, entries: rows.map(toEntry) };
    },
    async scan(scope, { prefix, after, limit, maxBytes }) {
      // Rows past the page come without their values, and show that there are more.
      const [now, rows] = await withNow<[...Stored, key: string]>(
        `SELECT version, expires_at, CASE WHEN before = 0 OR before < $6::float8 AND number <= $5 THEN value END, key FROM (
           SELECT *, sum(length) OVER by_key - length AS before, row_number() OVER by_key AS number FROM (
             SELECT * FROM entries WHERE store = $1 AND scope = $2 AND key >= greatest($3 COLLATE "C", $4)
             ORDER BY key LIMIT $5::bigint + 1
           ) page WHERE starts_with(key, $3) WINDOW by_key AS (ORDER BY key ROWS UNBOUNDED PRECEDING)
         ) found`,
        [store.name, scope, prefix, after === undefined ? "" : `${after}\u0001`, limit, maxBytes],
      );
      const entries = rows.flatMap(([version, expiresAt, value, key]) => {
        const entry = toEntry([version, expiresAt, value]);
        return entry ? { key, ...entry } : [];
      });
      return { now, entries, more: entries.length < rows.length };
    },
    async expiring(limit) {
      const [now, rows] = await withNow<[string, string, number]>(
        "SELECT scope, key, expires_at FROM entries WHERE store = $1 AND expires_at IS NOT NULL ORDER BY expires_at LIMIT $2",
        [store.name, limit],
      );
      return { now, entries: rows.map(([scope, key, expiresAt]) => ({ scope, key, expiresAt })) };
    },
    commit: (batch) => database.transact("write", (transaction) => commit(transaction, store, queue, batch)),
  };

  return deriveStateAdapter({
    guarantees: store.guarantees,
    transactional,
    async listGroups() {
      const first = "SELECT scope FROM entries WHERE store = $1";
      const rows = await database.query<[string]>(
        `WITH RECURSIVE scopes (name) AS (
           (${first} ORDER BY scope LIMIT 1)
           UNION ALL SELECT (${first} AND scope > name ORDER BY scope LIMIT 1) FROM scopes WHERE name IS NOT NULL
         ) SELECT name FROM scopes WHERE name IS NOT NULL`,
        [store.name],
      );
      return rows.flat();
    },
    destroy: () => queue.adapter.destroy(),
  });
}
