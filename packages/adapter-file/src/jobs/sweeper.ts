import { ignore } from "@iii-ts/core/adapter";
import type { Statement } from "../database/database.ts";
import { CHUNK_JOBS, SIZED_COLUMNS, type Sized, withinChunk } from "./chunks.ts";
import type { OpenInbox } from "./inboxes.ts";
import type { JobTable } from "./job-table.ts";
import type { Parts } from "./parts.ts";
import { Stage } from "./schema.ts";

/** Does what time alone brings about: readies the jobs that are due, and drops expired results. */
export class Sweeper {
  readonly #parts: Parts;
  readonly #table: JobTable;
  readonly #soonest: Statement<number>;
  readonly #due: Statement<Sized & { stage: Stage }>;

  constructor(parts: Parts, table: JobTable) {
    const { database } = parts;
    this.#parts = parts;
    this.#table = table;
    this.#soonest = database
      .prepare<number>("SELECT due_at FROM jobs WHERE inbox = ? AND due_at IS NOT NULL ORDER BY due_at LIMIT 1")
      .pluck();
    this.#due = database.prepare(
      `SELECT ${SIZED_COLUMNS}, stage FROM jobs WHERE inbox = ? AND due_at <= ? ORDER BY due_at LIMIT ${CHUNK_JOBS}`,
    );
  }

  nextDueAt({ row }: OpenInbox): number {
    return row.delayed + row.done === 0 ? Infinity : (this.#soonest.get(row.id) ?? Infinity);
  }

  /** Does one chunk, within a write. Gives the next due time, which has passed if more is left. */
  sweep(inbox: OpenInbox, now: number): number {
    const dueAt = this.nextDueAt(inbox);
    if (dueAt > now) return dueAt;
    for (const { seq, stage } of withinChunk(this.#due.all(inbox.row.id, now))) {
      if (stage === Stage.done) this.#table.delete(inbox, seq);
      else this.#table.endDelay(inbox, seq);
    }
    return this.nextDueAt(inbox);
  }

  /** Sweeps a chunk for a reader of an inbox that may have no consumer. The read goes on even if writes fail. */
  async catchUp(inbox: OpenInbox | undefined): Promise<void> {
    const { database, clock, inboxes } = this.#parts;
    if (!inbox || (await database.read(() => this.nextDueAt(inbox))) > clock.now()) return;
    await database.write(() => inboxes.find(inbox.address) === inbox && this.sweep(inbox, clock.now())).catch(ignore);
  }
}
