import { type NewJob, type Receipt, SERIAL_GROUP } from "@iii-ts/core";
import { bodiesToShare } from "@iii-ts/core/adapter";
import type { Statement } from "../database/database.ts";
import type { OpenInbox } from "./inboxes.ts";
import type { JobTable } from "./job-table.ts";
import type { Parts } from "./parts.ts";
import { Stage } from "./schema.ts";
import type { SharedBodies } from "./shared-bodies.ts";

/** Decides which inboxes get a new job. */
export class Intake {
  readonly #parts: Parts;
  readonly #table: JobTable;
  readonly #bodies: SharedBodies;
  readonly #keyHolder: Statement<string>;

  constructor(parts: Parts, table: JobTable, bodies: SharedBodies) {
    this.#parts = parts;
    this.#table = table;
    this.#bodies = bodies;
    this.#keyHolder = parts.database
      .prepare<string>("SELECT id FROM jobs WHERE inbox = ? AND dedup_key = ? AND holds_key")
      .pluck();
  }

  add(jobs: readonly NewJob[]): Receipt[] {
    const copiesOf = ({ to }: NewJob): number =>
      "queue" in to || "subscription" in to ? 1 : this.#collectorsOf(to.topic).length;
    this.#bodies.expect(bodiesToShare(jobs, copiesOf));
    try {
      return jobs.map((job) => this.#route(job));
    } finally {
      this.#bodies.expect([]);
    }
  }

  #collectorsOf(topic: string): OpenInbox[] {
    return [...this.#parts.inboxes.subscriptionsOf(topic)].filter(({ row }) => row.collecting);
  }

  #route(job: NewJob): Receipt {
    const { to } = job;
    const { inboxes } = this.#parts;
    if ("queue" in to || "subscription" in to) return this.#addTo(inboxes.ensure(to), job, job.group);
    let receipt: Receipt | undefined;
    for (const inbox of this.#collectorsOf(to.topic)) {
      const copy = this.#addTo(inbox, job, inbox.row.serial ? SERIAL_GROUP : job.group);
      if (receipt?.id !== job.id) receipt = copy;
    }
    return receipt ?? { id: job.id, isDuplicate: false };
  }

  #addTo(inbox: OpenInbox, job: NewJob, group: string | null = null): Receipt {
    const holder = job.dedupKey === undefined ? undefined : this.#keyHolder.get(inbox.row.id, job.dedupKey);
    if (holder !== undefined) return { id: this.#holdsId(inbox, job.id) ? job.id : holder, isDuplicate: true };
    if (this.#insert(inbox, job, group)) return { id: job.id, isDuplicate: false };
    const isDuplicate = this.#holdsId(inbox, job.id);
    if (isDuplicate || this.#insert(inbox, job, group)) return { id: job.id, isDuplicate };
    throw new TypeError(`The job ${JSON.stringify(job.id)} lacks an id, a body or an enqueue time`);
  }

  #insert(inbox: OpenInbox, job: NewJob, group: string | null): boolean {
    if (!this.#bodies.isExpected(job.body)) return this.#table.insert(inbox, job, group);
    const isInserted = this.#table.insert(inbox, { ...job, body: "" }, group);
    if (isInserted) this.#bodies.share(inbox, job);
    return isInserted;
  }

  /** An expired result holds its id no longer, even before a sweep reaches it. */
  #holdsId(inbox: OpenInbox, id: string): boolean {
    const held = this.#table.find(inbox, id);
    if (!held) return false;
    if (held.stage !== Stage.done || (held.dueAt as number) > this.#parts.clock.now()) return true;
    this.#table.delete(inbox, held.seq);
    return false;
  }
}
