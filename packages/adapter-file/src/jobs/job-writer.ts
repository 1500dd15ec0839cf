import type { Changes, Update } from "@iii-ts/core/adapter";
import { bulk } from "../database/bulk.ts";
import type { Database, Statement } from "../database/database.ts";
import { COLUMNS, encode, forSpans, NOTES, type Values } from "./columns.ts";
import type { SharedBodies } from "./shared-bodies.ts";

const SPAN = "WHERE seq BETWEEN ? AND ?";
const TEXTS = [...NOTES, "headers"] as const;

/** The same change to jobs with consecutive `seq`s. Each bit stands for one of `COLUMNS` and `TEXTS`. */
interface Span {
  columnBits: number;
  values: Values;
  first: number;
  last: number;
}

function spanOf({ before, after, notes }: Update): Span {
  const [old, now] = [encode(before), encode(after)];
  let columnBits = 0;
  const values: Values = [];
  const set = (index: number, value: Values[number]): void => {
    columnBits |= 1 << index;
    values.push(value);
  };
  for (let index = 0; index < now.length; index++) if (now[index] !== old[index]) set(index, now[index]);
  if (notes) for (const [index, note] of TEXTS.entries()) if (note in notes) set(now.length + index, notes[note]);
  return { columnBits, values, first: before.seq, last: before.seq };
}

function continues(span: Span, { columnBits, values, first }: Span): boolean {
  if (first !== span.last + 1 || columnBits !== span.columnBits) return false;
  return values.every((value, index) => value === span.values[index]);
}

/** Applies changes to the `jobs` table. */
export class JobWriter {
  /** The highest `seq` in use. It is the table's primary key, so all inboxes count on from it. */
  lastSeq: number;
  readonly #database: Database;
  readonly #bodies: SharedBodies;
  readonly #insert: (values: Values) => void;
  readonly #delete: Statement;
  readonly #unlink: Statement;
  /** One for each set of columns, because SQLite rewrites the index entries of every column that is named. */
  readonly #updates = new Map<number, Statement>();

  constructor(database: Database, bodies: SharedBodies) {
    const inserted = [...COLUMNS, ...NOTES, "inbox", "headers", "body"];
    this.#database = database;
    this.#bodies = bodies;
    this.#insert = bulk(inserted.length, (rows) =>
      database.prepare(`INSERT OR FAIL INTO jobs (${inserted}) VALUES ${rows}`),
    );
    this.#delete = database.prepare(`DELETE FROM jobs ${SPAN}`);
    this.#unlink = database.prepare("UPDATE jobs SET follows = NULL WHERE seq = ?");
    this.lastSeq = database.prepare<number | null>("SELECT max(seq) FROM jobs").pluck().get() ?? 0;
  }

  write(inboxId: number, { inbox, deleted, updated, added }: Changes): void {
    this.lastSeq = Math.max(this.lastSeq, inbox.lastSeq);
    const seqs = deleted.map(({ seq }) => seq);
    forSpans(seqs, (first, last) => this.#delete.run(first, last));
    this.#update(updated);
    const values: Values = [];
    for (const { row, texts } of added) {
      const { headers, body, error, progress, result } = texts;
      values.push(...encode(row), error, progress, result, inboxId, headers, this.#bodies.keep(inboxId, row.id, body));
    }
    this.#insert(values);
  }

  #update(updates: readonly Update[]): void {
    const relinked = updates.filter(({ before, after }) => before.follows !== after.follows);
    // No two jobs may follow the same one, even for a moment.
    if (relinked.some(({ after }) => after.follows !== undefined)) {
      for (const { before } of relinked) this.#unlink.run(before.seq);
    }
    const spans: Span[] = [];
    for (const next of updates.map(spanOf)) {
      const span = spans.at(-1);
      if (span && continues(span, next)) span.last++;
      else if (next.columnBits !== 0) spans.push(next);
    }
    for (const { columnBits, values, first, last } of spans) this.#updateOf(columnBits).run(...values, first, last);
  }

  #updateOf(columnBits: number): Statement {
    let statement = this.#updates.get(columnBits);
    if (!statement) {
      const names = [...COLUMNS, ...TEXTS].filter((_, index) => columnBits & (1 << index));
      statement = this.#database.prepare(`UPDATE OR FAIL jobs SET ${names.map((name) => `${name} = ?`)} ${SPAN}`);
      this.#updates.set(columnBits, statement);
    }
    return statement;
  }
}
