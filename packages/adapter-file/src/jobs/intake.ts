import { type NewJob, SERIAL_GROUP } from "@iii-ts/core";
import type { Statement } from "../database/database.ts";
import type { OpenInbox } from "./inboxes.ts";
import type { JobTable } from "./job-table.ts";
import type { Parts } from "./parts.ts";
import { Stage } from "./schema.ts";

/** Decides which inboxes get a new job. */
export class Intake {
  readonly #parts: Parts;
  readonly #table: JobTable;
  readonly #keyHolder: Statement<string>;

  constructor(parts: Parts, table: JobTable) {
    this.#parts = parts;
    this.#table = table;
    this.#keyHolder = parts.database
      .prepare<string>("SELECT id FROM jobs WHERE inbox = ? AND dedup_key = ? AND holds_key")
      .pluck();
  }

  /** Gives the job's id, or that of the job that holds its dedup key. */
  add(job: NewJob): string {
    const { to } = job;
    const { inboxes } = this.#parts;
    if ("queue" in to || "subscription" in to) return this.#addTo(inboxes.ensure(to), job, job.group);
    let id: string | undefined;
    for (const inbox of inboxes.subscriptionsOf(to.topic)) {
      if (!inbox.row.collecting) continue;
      const copyId = this.#addTo(inbox, job, inbox.row.serial ? SERIAL_GROUP : job.group);
      if (id !== job.id) id = copyId;
    }
    return id ?? job.id;
  }

  #addTo(inbox: OpenInbox, job: NewJob, group: string | null = null): string {
    const holder = job.dedupKey === undefined ? undefined : this.#keyHolder.get(inbox.row.id, job.dedupKey);
    if (holder !== undefined) return holder;
    if (!this.#table.insert(inbox, job, group) && this.#dropExpired(inbox, job.id))
      this.#table.insert(inbox, job, group);
    return job.id;
  }

  /** An expired result holds its id no longer, even before a sweep reaches it. */
  #dropExpired(inbox: OpenInbox, id: string): boolean {
    const held = this.#table.find(inbox, id);
    if (!held) throw new TypeError(`The job ${JSON.stringify(id)} lacks an id, a body or an enqueue time`);
    if (held.stage !== Stage.done || (held.dueAt as number) > this.#parts.clock.now()) return false;
    this.#table.delete(inbox, held.seq);
    return true;
  }
}
