import type { Claim, Exchange, Exchanged, Inbox } from "@iii-ts/core";
import type { Statement } from "../database/database.ts";
import type { OpenInbox, Run } from "./inboxes.ts";
import type { JobTable } from "./job-table.ts";
import type { Lanes } from "./lanes.ts";
import type { Parts } from "./parts.ts";
import { RateWindow } from "./rate-window.ts";
import { JOB_COLUMNS, type JobRow, toJob } from "./rows.ts";
import { BODY_BYTES } from "./shared-bodies.ts";
import type { Sweeper } from "./sweeper.ts";

/** Settles and claims for consumers, and keeps their leases. A lease is a job's `seq` and a number of its own. */
export class Exchanger {
  readonly #parts: Parts;
  readonly #table: JobTable;
  readonly #lanes: Lanes;
  readonly #sweeper: Sweeper;
  readonly #window: RateWindow;
  /** Gives nothing, and reads no body, if that is larger than asked for. */
  readonly #load: Statement<JobRow>;
  readonly #measure: Statement<number>;
  #leasesIssued = 0;

  constructor(parts: Parts, table: JobTable, lanes: Lanes, sweeper: Sweeper) {
    this.#parts = parts;
    this.#table = table;
    this.#lanes = lanes;
    this.#sweeper = sweeper;
    this.#window = new RateWindow(parts);
    this.#load = parts.database
      .prepare<JobRow>(`SELECT ${JOB_COLUMNS} FROM jobs WHERE seq = ? AND ${BODY_BYTES} <= ?`)
      .raw();
    this.#measure = parts.database.prepare<number>(`SELECT ${BODY_BYTES} FROM jobs WHERE seq = ?`).pluck();
  }

  exchange(address: Inbox, request: Exchange): Exchanged {
    const { inboxes, clock, signals } = this.#parts;
    const inbox = inboxes.find(address);
    if (!inbox) return { claims: [], lost: [...request.renew] };
    for (const { lease, outcome } of request.settle) {
      const run = this.#runOf(inbox, lease);
      if (!run) continue;
      this.endLease(inbox, run.seq);
      this.#table.settle(inbox, run, outcome);
    }
    const lost = request.renew.filter((lease) => !this.#runOf(inbox, lease));
    const now = clock.now();
    let dueAt = this.#sweeper.sweep(inbox, now);
    const { claims, nextBytes } = this.#claim(inbox, request, now);
    if (request.rateLimit && this.#canClaim(inbox, request)) {
      dueAt = Math.min(dueAt, this.#window.opensAt(inbox, request.rateLimit));
    }
    if (dueAt <= now) signals.ready(address);
    return { claims, lost, nextBytes, dueInMs: dueAt > now && dueAt < Infinity ? dueAt - now : undefined };
  }

  endLease({ leases }: OpenInbox, seq: number): void {
    const held = leases.get(seq);
    if (!held) return;
    leases.delete(seq);
    this.#parts.database.onRollback(() => leases.set(seq, held));
  }

  #runOf(inbox: OpenInbox, lease: string): Run | undefined {
    const held = inbox.leases.get(Number.parseInt(lease, 10));
    return held?.lease === lease ? held : undefined;
  }

  #canClaim({ row }: OpenInbox, { demand }: Exchange): boolean {
    return demand.jobs > 0 && demand.bytes > 0 && row.waiting > 0 && !row.paused;
  }

  #claim(inbox: OpenInbox, request: Exchange, now: number): Pick<Exchanged, "claims" | "nextBytes"> {
    const claims: Claim[] = [];
    if (!this.#canClaim(inbox, request)) return { claims };
    const { demand, rateLimit, maxBytes = Infinity } = request;
    const limit = rateLimit ? Math.min(demand.jobs, this.#window.room(inbox, rateLimit, now)) : demand.jobs;
    const seqs = this.#lanes.nextReady(inbox, demand.functions, limit);
    this.#parts.database.onRollback(() => {
      for (const seq of seqs) inbox.leases.delete(seq);
    });
    let bytes = 0;
    let nextBytes: number | undefined;
    for (const seq of seqs) {
      const row = this.#load.get(seq, maxBytes - bytes);
      if (!row) {
        nextBytes = this.#measure.get(seq);
        break;
      }
      const job = toJob(row);
      const lease = `${seq}:${++this.#leasesIssued}`;
      this.#table.start(inbox, seq);
      inbox.leases.set(seq, { seq, group: job.group ?? null, lease });
      claims.push({ job, lease });
      bytes += job.body.length;
      if (bytes >= demand.bytes) break;
    }
    if (rateLimit && claims.length > 0) this.#window.record(inbox, claims.length, now);
    return { claims, nextBytes };
  }
}
