import { type Changes, type JobRow, KEYS, type KeyName, type Texts, type Update } from "@iii-ts/core/adapter";
import { columnsOf } from "../database/arrays.ts";
import type { Transaction } from "../database/transaction.ts";
import type { Bodies } from "./bodies.ts";
import type { KnownJobs, StoredJob } from "./known-jobs.ts";
import { type Column, type Lane, type Lanes, laneOf, positionOf, priorityOf } from "./lanes.ts";
import type { InboxState } from "./recent-inboxes.ts";
import { claimed, claimOf, decodeRow, encodeRow } from "./row-text.ts";

type Text = string | null;
type Found = [data: string, claim: Text, due: number, bodyId: Text, smallBody?: Text, headers?: Text];

const NOTES = ["error", "progress", "result"] as const;
const KEY_COLUMNS = { id: "id", follows: "follows", heldKey: "held_key" };
const FOUND = "data, claim, due, body_id";
const SMALL_BYTES = 2048;
const IS_SMALL = `octet_length(body) + coalesce(octet_length(headers), 0) <= ${SMALL_BYTES} AND num_nonnulls(${NOTES}) = 0`;
const SMALL_TEXTS = `CASE WHEN ${IS_SMALL} THEN body END, CASE WHEN ${IS_SMALL} THEN headers END`;
/** The arrays of the values that `#encode` gives. */
const ENCODED = "$1::text[], $2::float8[], $3::float8[], $4::text[], $5::text[], $6::text[]";

/** The first $6 rows of some lanes, by the lanes' priorities and then by a column. */
function frontOf(column: Column, direction = "", extra = ""): string {
  return `SELECT ${FOUND} ${extra && `, ${extra}`}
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
const SIZE = ["body", "headers", ...NOTES].map((column) => `coalesce(octet_length(${column}), 0)`).join(" + ");
const TEXTS = `SELECT body, headers, ${NOTES} FROM (
    SELECT *, sum(${SIZE}) OVER (ORDER BY ordinality) - (${SIZE}) AS before
    FROM unnest($1::text[], $2::float8[]) WITH ORDINALITY AS asked (name, wanted), LATERAL (
      SELECT coalesce(body, (SELECT body FROM bodies WHERE id = body_id)) AS body, headers, ${NOTES}
      FROM jobs WHERE lane = name AND seq = wanted LIMIT 1
    ) job
  ) texts WHERE before = 0 OR before < $3::float8 ORDER BY ordinality`;

/**
 * Ends a statement that changes the jobs for which `match` holds. A plain join would do for a large table. When the
 * statistics show a small one, it walks the whole index, with every finished job that vacuum has yet to remove.
 */
function onlyWhere(match: string): string {
  return `, LATERAL (SELECT ctid AS place FROM jobs found WHERE ${match} OFFSET 0) found WHERE jobs.ctid = place`;
}

/** A note that is NULL stays as it is, and an empty one is deleted. */
export const UPDATE: string = `UPDATE jobs SET (lane, seq, due, follows, held_key, data) = (n.lane, n.seq, n.due, n.follows, n.held_key, n.data),
    claim = NULL,
    headers = coalesce(n.headers, jobs.headers),
    ${NOTES.map((note) => `${note} = CASE WHEN n.${note} IS NULL THEN jobs.${note} ELSE nullif(n.${note}, '') END`)}
  FROM unnest(${ENCODED}, $7::text[], $8::float8[], $9::text[], $10::text[], $11::text[], $12::text[])
    AS n (lane, seq, due, follows, held_key, data, old_lane, old_seq, ${NOTES}, headers)
  ${onlyWhere("found.lane = old_lane AND found.seq = old_seq")}`;
const SPANS = "$1::text[], $2::float8[], $3::float8[]";
const IN_SPAN = onlyWhere("found.lane = name AND found.seq BETWEEN first AND last");
export const DELETE: string = `DELETE FROM jobs USING unnest(${SPANS}) AS spans (name, first, last) ${IN_SPAN}`;
export const CLAIM: string = `UPDATE jobs SET (lane, claim, due) = ($6, spans.claim, spans.due)
  FROM unnest(${SPANS}, $4::text[], $5::float8[]) AS spans (name, first, last, claim, due) ${IN_SPAN}`;
const INSERT = `INSERT INTO jobs (lane, seq, due, follows, held_key, data, id, body_id, body, headers, ${NOTES}) SELECT *
  FROM unnest(${ENCODED}, $7::text[], $8::text[], $9::text[], $10::text[], $11::text[], $12::text[], $13::text[])`;

/** Jobs of one lane with consecutive `seq`s, which get the same change. */
type Span = [lane: string, first: number, last: number, claim?: string, due?: number];

/** Jobs mostly start and end in enqueue order, so one search covers many. */
function addToSpans(spans: Span[], row: JobRow, claim?: string, due?: number): void {
  const [span, lane] = [spans.at(-1), laneOf(row)];
  if (span?.[2] === row.seq - 1 && span[0] === lane && span[3] === claim && span[4] === due) span[2]++;
  else spans.push([lane, row.seq, row.seq, claim, due]);
}

function smallTexts(texts: Texts): Texts | undefined {
  const isSmall = texts.body.length + (texts.headers?.length ?? 0) <= SMALL_BYTES;
  return isSmall && (texts.error ?? texts.progress ?? texts.result) === undefined ? texts : undefined;
}

/** One inbox's rows in the table `jobs`, within one transaction. */
export class JobRows {
  readonly #transaction: Transaction;
  readonly #bodies: Bodies;
  readonly #inboxId: string;
  readonly #lanes: Lanes;
  readonly #known: KnownJobs;
  /** What this transaction has read, by `seq`. */
  readonly #found = new Map<number, StoredJob>();

  /** `write` keeps the lanes and the known jobs of `state` true. */
  constructor(transaction: Transaction, bodies: Bodies, state: InboxState) {
    this.#transaction = transaction;
    this.#bodies = bodies;
    this.#inboxId = state.id;
    this.#lanes = state.lanes;
    this.#known = state.known;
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

  /** Has the server check that no job has one of these ids. */
  assumeNoIds(ids: readonly (string | number)[]): Promise<unknown> {
    return this.#transaction.assume("SELECT guessed_wrong() FROM jobs WHERE id = ANY($1)", [
      ids.map((id) => this.key(id)),
    ]);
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
    const starts = lanes.map((lane) => [this.key(lane.name), lane[column], (by === "turns" && priorityOf(lane)) || 0]);
    return this.#select(FRONTS[by], [...columnsOf(starts), after, upTo, limit]);
  }

  /** As `front` by `turns`, from the start. The jobs are known from then on. */
  async learn(lanes: readonly Lane[], limit: number): Promise<JobRow[]> {
    const rows = await this.front("turns", lanes, -Infinity, Infinity, limit);
    this.#known.learn(rows.map((row) => this.#stored(row)));
    return rows;
  }

  async texts(rows: readonly JobRow[], maxBytes: number): Promise<Texts[]> {
    const small = rows.map((row) => this.#stored(row).texts);
    if (small.every((texts) => texts !== undefined)) return small;
    this.#transaction.allowFor(rows.reduce((sum, { bytes }) => sum + (sum < maxBytes ? bytes : 0), 0));
    const places = columnsOf(rows.map((row) => [this.key(laneOf(row)), row.seq]));
    return (await this.#transaction.query<Text[]>(TEXTS, [...places, maxBytes])).map((row) => {
      const [body, headers, error, progress, result] = row.map((text) => text ?? undefined);
      return { body: body as string, headers, error, progress, result };
    });
  }

  write({ deleted, updated, added }: Changes): void {
    const transaction = this.#transaction;
    const spans: Span[] = [];
    for (const row of deleted) {
      this.#bodies.count(this.#remove(row).bodyId, -1);
      addToSpans(spans, row);
    }
    transaction.sendRows(
      DELETE,
      spans.map(([lane, first, last]) => [this.key(lane), first, last]),
    );
    this.#update(updated);
    transaction.sendRows(
      INSERT,
      added.map(({ row, texts }) => {
        const { body, headers, error, progress, result } = texts;
        const bodyId = this.#bodies.store(body, 1) ?? null;
        this.#add({ row, bodyId, texts: smallTexts(texts) });
        return [...this.#encode(row), this.key(row.id), bodyId, bodyId ? null : body, headers, error, progress, result];
      }),
    );
  }

  #update(updates: readonly Update[]): void {
    const removed = updates.map(({ before }) => this.#remove(before));
    const claims: Span[] = [];
    const others: unknown[][] = [];
    for (const [index, update] of updates.entries()) {
      const { before, after, notes } = update;
      const { bodyId, texts } = removed[index] as StoredJob;
      this.#add({ row: after, bodyId, texts: notes ? undefined : texts });
      const claim = claimOf(update);
      if (claim === undefined) {
        const given = NOTES.map((note) => (notes && note in notes ? (notes[note] ?? "") : null));
        others.push([...this.#encode(after), this.key(laneOf(before)), before.seq, ...given, notes?.headers]);
      } else addToSpans(claims, before, claim, after.dueAt);
    }
    this.#transaction.sendRows(UPDATE, others);
    const spans = claims.map(([lane, ...rest]) => [this.key(lane), ...rest]);
    this.#transaction.sendRows(CLAIM, spans, this.key("running"));
  }

  #stored(row: JobRow): StoredJob {
    return this.#found.get(row.seq) ?? (this.#known.get(laneOf(row), row.seq) as StoredJob);
  }

  #remove(row: JobRow): StoredJob {
    const stored = this.#stored(row);
    this.#known.delete(row);
    this.#lanes.delete(row);
    return stored;
  }

  #add(job: StoredJob): void {
    this.#known.add(job, this.#lanes.add(job.row));
  }

  #encode(row: JobRow): unknown[] {
    const [lane, follows, heldKey] = [this.key(laneOf(row)), this.key(row.follows), this.key(KEYS.heldKey(row))];
    return [lane, row.seq, positionOf(row, "due"), follows, heldKey, encodeRow(row)];
  }

  async #select(sql: string, values: unknown[]): Promise<JobRow[]> {
    return (await this.#transaction.query<Found>(sql, values)).map(([data, claim, due, bodyId, body, headers]) => {
      const row = claim === null ? decodeRow(data) : claimed(decodeRow(data), claim, due);
      const texts = body ? { body, headers: headers ?? undefined } : this.#found.get(row.seq)?.texts;
      this.#found.set(row.seq, { row, bodyId, texts });
      return row;
    });
  }
}
