import type { Changes, Update } from "@iii-ts/core/adapter";
import type { Database, Statement } from "../database/database.ts";
import { COLUMNS, encode, forSpans, NOTES } from "./columns.ts";
import { STAGE_CODES } from "./schema.ts";
import type { SharedBodies } from "./shared-bodies.ts";

const STAGE_BIT = 1 << COLUMNS.indexOf("stage");

function chosen<Item>(items: readonly Item[], bits: number): Item[] {
  return items.filter((_, index) => bits & (1 << index));
}

/** Applies changes to the `jobs` table. */
export class JobWriter {
  /** The highest `seq` in use. It is the table's primary key, so all inboxes count on from it. */
  lastSeq: number;
  readonly #database: Database;
  readonly #bodies: SharedBodies;
  readonly #insert: Statement;
  readonly #delete: Statement;
  readonly #start: Statement;
  readonly #unlink: Statement;
  /** One for each set of columns, because SQLite rewrites the index entries of every column that is named. */
  readonly #updates = new Map<number, Statement>();

  constructor(database: Database, bodies: SharedBodies) {
    const inserted = [...COLUMNS, ...NOTES, "inbox", "headers", "body"];
    const span = "WHERE seq BETWEEN ? AND ?";
    this.#database = database;
    this.#bodies = bodies;
    this.#insert = database.prepare(`INSERT INTO jobs (${inserted}) VALUES (${inserted.map(() => "?")})`);
    this.#delete = database.prepare(`DELETE FROM jobs ${span}`);
    // OR FAIL spares a statement journal. A failure rolls the whole transaction back anyway.
    this.#start = database.prepare(`UPDATE OR FAIL jobs SET stage = ${STAGE_CODES.running} ${span}`);
    this.#unlink = database.prepare("UPDATE jobs SET follows = NULL WHERE seq = ?");
    this.lastSeq = database.prepare<number | null>("SELECT max(seq) FROM jobs").pluck().get() ?? 0;
  }

  write(inboxId: number, { inbox, deleted, updated, added }: Changes): void {
    this.lastSeq = Math.max(this.lastSeq, inbox.lastSeq);
    const seqs = deleted.map(({ seq }) => seq);
    forSpans(seqs, (first, last) => this.#delete.run(first, last));
    this.#update(updated);
    for (const { row, texts } of added) {
      const { headers, body, error, progress, result } = texts;
      const values = encode(row);
      values.push(error, progress, result, inboxId, headers, this.#bodies.keep(inboxId, row.id, body));
      this.#insert.run(...values);
    }
  }

  #update(updates: readonly Update[]): void {
    const relinked = updates.filter(({ before, after }) => before.follows !== after.follows);
    // No two jobs may follow the same one, even for a moment.
    if (relinked.some(({ after }) => after.follows !== undefined)) {
      for (const { before } of relinked) this.#unlink.run(before.seq);
    }
    const started: number[] = [];
    for (const { before, after, notes = {} } of updates) {
      const [old, values] = [encode(before), encode(after)];
      let columnBits = 0;
      for (let index = 0; index < old.length; index++) if (values[index] !== old[index]) columnBits |= 1 << index;
      for (const note of NOTES) {
        if (note in notes) columnBits |= 1 << values.length;
        values.push(notes[note]);
      }
      if (columnBits === STAGE_BIT && after.stage === "running") started.push(after.seq);
      else if (columnBits !== 0) this.#updateOf(columnBits).run(...chosen(values, columnBits), before.seq);
    }
    forSpans(started, (first, last) => this.#start.run(first, last));
  }

  #updateOf(columnBits: number): Statement {
    let statement = this.#updates.get(columnBits);
    if (!statement) {
      const names = chosen([...COLUMNS, ...NOTES], columnBits);
      statement = this.#database.prepare(`UPDATE jobs SET ${names.map((name) => `${name} = ?`)} WHERE seq = ?`);
      this.#updates.set(columnBits, statement);
    }
    return statement;
  }
}
