import { randomUUID } from "node:crypto";
import type { JobStatus } from "@iii-ts/protocol";
import { OrderedMap } from "@js-sdsl/ordered-map";
import type { Job, Outcome, Receipt } from "../adapter.ts";
import type { Claim } from "../pump/job-store.ts";
import { GroupLines } from "./group-lines.ts";
import { ReadyHeads } from "./ready-heads.ts";
import type { Row } from "./row.ts";
import { StatusLists } from "./status-lists.ts";

function compareDueTimes(left: Row, right: Row): number {
  return (left.dueAt as number) - (right.dueAt as number) || left.sequence - right.sequence;
}

/** The jobs of one inbox. Every move is `#unfile`, a change to the row, then `#file`, which keeps the indexes true. */
export class JobTable {
  readonly lists = new StatusLists();
  readonly #byId = new Map<string, Row>();
  readonly #byLease = new Map<string, Row>();
  readonly #byDedupKey = new Map<string, Row>();
  readonly #byDueTime = new OrderedMap<Row, Row>([], compareDueTimes);
  readonly #lines = new GroupLines();
  readonly #ready = new ReadyHeads();
  readonly #leasePrefix = randomUUID();
  #counter = 0;

  get nextDueAt(): number | undefined {
    return this.#byDueTime.front()?.[1].dueAt;
  }

  get isEmpty(): boolean {
    return this.#byId.size === 0;
  }

  find(id: string): Row | undefined {
    return this.#byId.get(id);
  }

  holds(lease: string): boolean {
    return this.#byLease.has(lease);
  }

  add(job: Job, now: number): Receipt {
    const holder =
      this.#byId.get(job.id) ?? (job.dedupKey === undefined ? undefined : this.#byDedupKey.get(job.dedupKey));
    if (holder) return { id: holder.job.id, isDuplicate: true };
    const row: Row = { job, status: "waiting", sequence: ++this.#counter, listedAt: 0, notes: {} };
    this.#byId.set(job.id, row);
    if (job.dedupKey !== undefined) this.#byDedupKey.set(job.dedupKey, row);
    this.#lines.join(row);
    this.#fileUnstarted(row, now);
    return { id: job.id, isDuplicate: false };
  }

  /** Readies the jobs that are due, and drops the results that have expired. */
  advance(now: number): void {
    for (
      let row = this.#byDueTime.front()?.[1];
      row && (row.dueAt as number) <= now;
      row = this.#byDueTime.front()?.[1]
    ) {
      if (row.status === "done") {
        this.delete(row);
      } else {
        this.#unfile(row);
        this.#file(row, "waiting");
      }
    }
  }

  claim(functions: ReadonlySet<string> | undefined): Claim | undefined {
    const row = this.#ready.next(functions);
    if (!row) return undefined;
    this.#unfile(row);
    this.#file(row, "running");
    row.lease = `${this.#leasePrefix}:${++this.#counter}`;
    this.#byLease.set(row.lease, row);
    return { job: { ...row.job }, lease: row.lease };
  }

  settle(lease: string, outcome: Outcome, now: number): void {
    const row = this.#byLease.get(lease);
    if (!row) return;
    this.#unfile(row);
    if ("error" in outcome) {
      row.job.attempts++;
      row.notes.error = outcome.error;
      row.notes.failedAt = now;
    }
    switch (outcome.type) {
      case "release":
        if (outcome.interrupted) row.job.interruptions++;
        this.#file(row, "waiting");
        break;
      case "retry":
        row.job.runAt = outcome.at;
        this.#fileUnstarted(row, now);
        break;
      case "dead":
        this.#freeDedupKey(row);
        if (!outcome.blockGroup) this.#leaveGroup(row);
        this.#file(row, "dead");
        break;
      case "done":
        this.#freeDedupKey(row);
        this.#leaveGroup(row);
        row.notes.result = outcome.keep?.result;
        if (outcome.keep) this.#file(row, "done", outcome.keep.until);
        else this.#byId.delete(row.job.id);
    }
  }

  /** A dead job that blocks its group keeps its place. Any other goes to the back. */
  redrive(row: Row): void {
    this.#unfile(row);
    row.job = { ...row.job, attempts: 0, interruptions: 0, runAt: undefined };
    row.notes = {};
    if (!this.#lines.holds(row)) {
      row.sequence = ++this.#counter;
      this.#lines.join(row);
    }
    this.#file(row, "waiting");
  }

  regroup(row: Row, group: string): void {
    if (row.status === "running" || row.status === "done" || row.job.group === group) return;
    const wasInLine = this.#lines.holds(row);
    this.#ready.delete(row);
    this.#leaveGroup(row);
    row.job.group = group;
    const head = this.#lines.headOf(row);
    const isHeadFixed = head?.status === "running" || head?.status === "dead";
    if (row.status === "dead" && (isHeadFixed || !wasInLine)) return;
    this.#lines.join(row);
    if (isHeadFixed) this.#lines.putFirst(head);
    else if (row.status === "dead") this.#lines.putFirst(row);
    if (!this.#lines.isHead(row)) return;
    if (head) this.#ready.delete(head);
    if (row.status === "waiting") this.#ready.add(row);
  }

  delete(row: Row): void {
    this.#unfile(row);
    this.#freeDedupKey(row);
    this.#leaveGroup(row);
    this.#byId.delete(row.job.id);
  }

  #fileUnstarted(row: Row, now: number): void {
    const { runAt = now } = row.job;
    if (runAt > now) this.#file(row, "delayed", runAt);
    else this.#file(row, "waiting");
  }

  #file(row: Row, status: JobStatus, dueAt?: number): void {
    row.status = status;
    row.dueAt = dueAt;
    row.listedAt = status === "dead" ? -++this.#counter : row.sequence;
    this.lists.add(row);
    if (dueAt !== undefined) this.#byDueTime.setElement(row, row);
    if (status === "waiting" && this.#lines.isHead(row)) this.#ready.add(row);
  }

  #unfile(row: Row): void {
    this.lists.delete(row);
    if (row.dueAt !== undefined) this.#byDueTime.eraseElementByKey(row);
    if (row.status === "waiting") this.#ready.delete(row);
    if (row.lease !== undefined) this.#byLease.delete(row.lease);
    row.lease = undefined;
  }

  #leaveGroup(row: Row): void {
    const head = this.#lines.leave(row);
    if (head?.status === "waiting") this.#ready.add(head);
  }

  /** A dead or finished job may still name a key that a later job holds. */
  #freeDedupKey(row: Row): void {
    const { dedupKey } = row.job;
    if (dedupKey !== undefined && this.#byDedupKey.get(dedupKey) === row) this.#byDedupKey.delete(dedupKey);
  }
}
