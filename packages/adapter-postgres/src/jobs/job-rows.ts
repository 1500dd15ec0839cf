import { type Changes, type JobRow, KEYS, type KeyName, type Texts } from "@iii-ts/core/adapter";
import { columnsOf } from "../database/arrays.ts";
import type { Transaction } from "../database/transaction.ts";
import type { Bodies } from "./bodies.ts";
import { type Column, type Lane, laneOf, positionOf, priorityOf } from "./lanes.ts";
import { decodeRow, encodeRow } from "./row-text.ts";

type Text = string | null;
/** `place` is where the row lies in its table, which holds while the transaction has its inbox open. */
type Found = [data: string, place: string, bodyId: Text, smallBody?: Text, headers?: Text];

const NOTES = ["error", "progress", "result"] as const;
const KEY_COLUMNS = { id: "id", follows: "follows", heldKey: "held_key" };
const FOUND = "data, ctid AS place, body_id";
const IS_SMALL =
  "octet_length(body) + coalesce(octet_length(headers), 0) <= 2048 AND num_nonnulls(error, progress, result) = 0";
const SMALL_TEXTS = `CASE WHEN ${IS_SMALL} THEN body END, CASE WHEN ${IS_SMALL} THEN headers END`;
/** The arrays of the values that `#encode` gives. */
const ENCODED = "$1::text[], $2::float8[], $3::float8[], $4::text[], $5::text[], $6::text[]";

/** The first $6 rows of some lanes, by the lanes' priorities and then by a column. */
function frontOf(column: Column, direction = "", extra = ""): string {
  return `SELECT data, place, body_id ${extra && `, ${extra}`}
    FROM unnest($1::text[], $2::float8[], $3::float8[]) AS lanes (name, floor, priority), LATERAL (
      SELECT ${FOUND}, ${column} AS position ${extra && `, body, headers, ${NOTES}`} FROM jobs
      WHERE lane = name AND ${column} >= greatest(floor, $4) AND ${column} <> $4 AND ${column} <= $5
      ORDER BY ${column} ${direction} LIMIT $6
    ) front ORDER BY priority DESC, position ${direction} LIMIT $6`;
}

const FRONTS = {
  seq: frontOf("seq"),
  due: frontOf("due"),
  latest: frontOf("due", "DESC"),
  turns: frontOf("seq", "", SMALL_TEXTS),
};

const WITH_SEQS = `SELECT found.* FROM unnest($1::text[]) name, unnest($2::float8[]) wanted,
    LATERAL (SELECT ${FOUND} FROM jobs WHERE lane = name AND seq = wanted LIMIT 1) found`;
const SIZE = ["body", ...NOTES].map((column) => `coalesce(octet_length(${column}), 0)`).join(" + ");
const TEXTS = `SELECT body, headers, ${NOTES} FROM (
    SELECT *, sum(${SIZE}) OVER (ORDER BY ordinality) - (${SIZE}) AS before
    FROM unnest($1::text[]::tid[]) WITH ORDINALITY AS asked (place), LATERAL (
      SELECT coalesce(body, (SELECT body FROM bodies WHERE id = body_id)) AS body, headers, ${NOTES}
      FROM jobs WHERE ctid = place LIMIT 1
    ) job
  ) texts WHERE before = 0 OR before < $2::float8 ORDER BY ordinality`;
/** A note that is NULL stays as it is, and an empty one is deleted. */
const UPDATE = `UPDATE jobs SET (lane, seq, due, follows, held_key, data) = (n.lane, n.seq, n.due, n.follows, n.held_key, n.data),
    ${NOTES.map((note) => `${note} = CASE WHEN n.${note} IS NULL THEN jobs.${note} ELSE nullif(n.${note}, '') END`)}
  FROM unnest(${ENCODED}, $7::text[]::tid[], $8::text[], $9::text[], $10::text[])
    AS n (lane, seq, due, follows, held_key, data, place, ${NOTES})
  WHERE jobs.ctid = place`;
const INSERT = `INSERT INTO jobs (lane, seq, due, follows, held_key, data, id, body_id, body, headers, ${NOTES}) SELECT *
  FROM unnest(${ENCODED}, $7::text[], $8::text[], $9::text[], $10::text[], $11::text[], $12::text[], $13::text[])`;

/** One inbox's rows in the table `jobs`, within one transaction. */
export class JobRows {
  readonly #transaction: Transaction;
  readonly #bodies: Bodies;
  readonly #inboxId: string;
  /** By `seq`. */
  readonly #found = new Map<number, Found>();

  constructor(transaction: Transaction, bodies: Bodies, inboxId: string) {
    this.#transaction = transaction;
    this.#bodies = bodies;
    this.#inboxId = inboxId;
  }

  /** How a value of this inbox is indexed. A text cannot hold a NUL, but a search for one must still find nothing. */
  key(value: string | number | undefined): string | undefined {
    if (value === undefined) return undefined;
    return `${this.#inboxId}${String(value).includes("\0") ? `!${JSON.stringify(value)}` : `:${value}`}`;
  }

  withKeys(key: Exclude<KeyName, "seq">, values: readonly (string | number)[]): Promise<JobRow[]> {
    const keys = values.map((value) => this.key(value));
    // A job that follows a finished one is likely to be claimed next.
    const columns = key === "follows" ? `${FOUND}, ${SMALL_TEXTS}` : FOUND;
    return this.#select(`SELECT ${columns} FROM jobs WHERE ${KEY_COLUMNS[key]} = ANY($1)`, [keys]);
  }

  withSeqs(lanes: readonly Lane[], seqs: readonly (string | number)[]): Promise<JobRow[]> {
    return this.#select(WITH_SEQS, [lanes.map(({ name }) => this.key(name)), [...new Set(seqs)]]);
  }

  front(
    by: keyof typeof FRONTS,
    lanes: readonly Lane[],
    after: number,
    upTo: number,
    limit: number,
  ): Promise<JobRow[]> {
    const column = by === "due" || by === "latest" ? "due" : "seq";
    const starts = lanes.map((lane) => [this.key(lane.name), lane[column], by === "turns" ? priorityOf(lane) : 0]);
    return this.#select(FRONTS[by], [...columnsOf(starts), after, upTo, limit]);
  }

  async texts(rows: readonly JobRow[], maxBytes: number): Promise<Texts[]> {
    const found = rows.map(({ seq }) => this.#found.get(seq) as Found);
    if (found.every(([, , , body]) => body)) {
      return found.map(([, , , body, headers]) => ({ body: body as string, headers: headers ?? undefined }));
    }
    this.#transaction.allowFor(rows.reduce((sum, { bytes }) => sum + (sum < maxBytes ? bytes : 0), 0));
    const texts = await this.#transaction.query<Text[]>(TEXTS, [found.map(([, place]) => place), maxBytes]);
    return texts.map((row) => {
      const [body, headers, error, progress, result] = row.map((text) => text ?? undefined);
      return { body: body as string, headers, error, progress, result };
    });
  }

  write({ deleted, updated, added }: Changes): void {
    const transaction = this.#transaction;
    const foundAs = ({ seq }: JobRow): Found => this.#found.get(seq) as Found;
    for (const row of deleted) this.#bodies.count(foundAs(row)[2], -1);
    transaction.sendRows(
      "DELETE FROM jobs WHERE ctid = ANY($1::text[]::tid[])",
      deleted.map((row) => [foundAs(row)[1]]),
    );
    transaction.sendRows(
      UPDATE,
      updated.map(({ before, after, notes = {} }) => [
        ...this.#encode(after),
        foundAs(before)[1],
        ...NOTES.map((note) => (note in notes ? (notes[note] ?? "") : null)),
      ]),
    );
    transaction.sendRows(
      INSERT,
      added.map(({ row, texts: { body, headers, error, progress, result } }) => {
        const bodyId = this.#bodies.store(body, 1);
        return [...this.#encode(row), this.key(row.id), bodyId, bodyId ? null : body, headers, error, progress, result];
      }),
    );
  }

  #encode(row: JobRow): unknown[] {
    const [lane, follows, heldKey] = [this.key(laneOf(row)), this.key(row.follows), this.key(KEYS.heldKey(row))];
    return [lane, row.seq, positionOf(row, "due"), follows, heldKey, encodeRow(row)];
  }

  async #select(sql: string, values: unknown[]): Promise<JobRow[]> {
    return (await this.#transaction.query<Found>(sql, values)).map((found) => {
      const row = decodeRow(found[0]);
      if (!this.#found.get(row.seq)?.[3]) this.#found.set(row.seq, found);
      return row;
    });
  }
}
