import type { Database } from "../database/database.ts";
import type { Transaction } from "../database/transaction.ts";
import { Bodies } from "./bodies.ts";

const CHUNK_ROWS = 2000;
/** Each with the column that starts with the inbox's id. */
const TABLES = { jobs: "lane", tails: "name", index_entries: "name", admissions: "inbox", summaries: "inbox" };

/** Tells whether there was anything to erase. */
async function eraseChunk(transaction: Transaction): Promise<boolean> {
  const [id] = await transaction.query<[string]>("SELECT id FROM removed_inboxes LIMIT 1 FOR UPDATE SKIP LOCKED", []);
  if (!id) return false;
  const bodies = new Bodies(transaction);
  const erased = await Promise.all(
    Object.entries(TABLES).map(([table, column]) =>
      transaction.query<[string | null]>(
        `DELETE FROM ${table} WHERE ctid = ANY(ARRAY(
           SELECT ctid FROM ${table} WHERE ${column} >= $1 AND ${column} < $1 || ';' LIMIT ${CHUNK_ROWS}
         )) RETURNING ${table === "jobs" ? "body_id" : "NULL"}`,
        id,
      ),
    ),
  );
  for (const [bodyId] of erased.flat()) bodies.count(bodyId, -1);
  bodies.save();
  const isDone = erased.every((rows) => rows.length < CHUNK_ROWS);
  transaction.send("DELETE FROM removed_inboxes WHERE id = $1 AND $2", [...id, isDone]);
  return true;
}

/** Deletes the rows of removed inboxes, in transactions that are short however many there are. */
export async function eraseRemoved(database: Database): Promise<void> {
  while (await database.transact("write", eraseChunk));
}
