import type { Intake, NewJob } from "@iii-ts/core";
import { CHUNK_JOBS, logFailure } from "@iii-ts/core/adapter";
import { keepTrying, MIB } from "@iii-ts/core/protocol";
import { lockOn } from "../database/schema.ts";
import { POLL_MS, type Store } from "../database/store.ts";
import type { Transaction } from "../database/transaction.ts";
/** Enqueues within a transaction of the caller's own, once at most. */
export type AddJobs = (transaction: Transaction, jobs: readonly NewJob[]) => Promise<unknown>;

/** A transaction may commit long after it got its `seq`, so each search starts from the oldest request. */
const OLDEST = `SELECT seq, bytes FROM (
    SELECT seq, octet_length(body) AS size, sum(octet_length(body)) OVER (ORDER BY seq)::float8 AS bytes
    FROM (SELECT * FROM requests ORDER BY seq LIMIT ${CHUNK_JOBS}) oldest
  ) requests WHERE bytes - size < ${4 * MIB}`;
const TAKE = `WITH taken AS (DELETE FROM requests WHERE seq = ANY($1::text[]::bigint[]) RETURNING *)
  SELECT id, enqueued_at, body FROM taken ORDER BY seq`;

/** The requests that the SQL function `enqueue` stores. */
export function intakeOf(store: Store, add: AddJobs): Intake {
  const { database, channel } = store;

  /** One engine at a time, which keeps the order. Tells whether there were any. */
  async function convertSome(transaction: Transaction, convert: Parameters<Intake["serve"]>[0]): Promise<boolean> {
    const [, oldest] = await Promise.all([
      transaction.query(`SELECT ${lockOn("$1")}`, [`${store.id} intake`]),
      transaction.query<[seq: string, bytes: number]>(OLDEST, []),
    ]);
    if (oldest.length === 0) return false;
    transaction.allowFor(oldest.at(-1)?.[1] ?? 0);
    const taken = await transaction.send<[string, number, string]>(TAKE, [oldest.map(([seq]) => seq)]);
    await add(
      transaction,
      taken.map(([id, enqueuedAt, body]) => convert({ id, body, enqueuedAt })),
    );
    return true;
  }

  return {
    hasRequests: async () => (await database.query("SELECT FROM requests LIMIT 1", [])).length > 0,
    async serve(convert) {
      await database.transact(
        "write",
        (transaction) => void transaction.send("UPDATE iii_format SET has_queues = true WHERE NOT has_queues"),
      );
      const onFailure = logFailure(database.host.log, "Jobs from SQL wait for the backend");
      let [isWanted, isRunning, isStopped] = [true, false, false];
      async function convertNext(): Promise<void> {
        isWanted = false;
        if (await database.transact("write", (transaction) => convertSome(transaction, convert))) isWanted = true;
      }
      async function wake(): Promise<void> {
        isWanted = true;
        if (isRunning) return;
        isRunning = true;
        while (isWanted && !isStopped) await keepTrying(convertNext, () => !isStopped, onFailure);
        isRunning = false;
      }
      channel.on("listening", wake).on("message", (kind) => kind === "request" && wake());
      store.every(POLL_MS, async () => channel.fault && wake());
      store.every(database.config.lease_ms / 3, wake);
      return () => {
        isStopped = true;
      };
    },
  };
}
