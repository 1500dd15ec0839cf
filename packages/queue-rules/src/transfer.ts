import { newRow } from "./enqueue.ts";
import type { Inbox, InboxSwitches, MovedJob } from "./jobs.ts";
import { Lines, schedule } from "./lines.ts";
import type { Round } from "./round.ts";
import type { JobRow, Order, Texts } from "./rows.ts";
import { type Steps, wait } from "./steps.ts";
import type { Transactions } from "./transactions.ts";
import { pageOf, toStoredJob } from "./views.ts";

/** The parts of a dump, in their order: dead jobs, pending ones, then done ones. */
const DUMP_PARTS: Order[][] = [["death"], ["behind", "ready", "delayed", "running"], ["done"]];

export async function* dump(transactions: Transactions, address: Inbox): AsyncIterable<MovedJob[]> {
  const { chunkJobs: limit, chunkBytes: maxBytes } = transactions.client;
  for (const orders of DUMP_PARTS) {
    let cursor: string | undefined;
    do {
      const request = { cursor, limit, maxBytes };
      const page = await transactions.apply("read", address, (round) => pageOf(round, orders, request, toMovedJob));
      if (page.items.length > 0) yield page.items;
      cursor = page.cursor;
    } while (cursor);
  }
}

function toMovedJob(row: JobRow, texts: Texts): MovedJob {
  const job = toStoredJob(row, texts);
  if (row.stage === "dead") return { ...job, status: "dead", blocksGroup: row.holdsPlace };
  if (row.stage === "done") return { ...job, status: "done", keptUntil: row.dueAt };
  const interruptions = row.interruptions + (row.stage === "running" ? 1 : 0);
  return { ...job, status: "pending", holdsKey: row.holdsKey, interruptions };
}

export function switchesOf({ inbox: { collecting, serial, paused } }: Round): Steps<InboxSwitches> {
  return wait({ collecting, serial, paused });
}

/** Does what `Transfer.load` describes. */
export function* load(round: Round, switches: InboxSwitches, jobs: readonly MovedJob[]): Steps<void> {
  const { inbox, now } = round;
  const { collecting, serial, paused } = switches;
  Object.assign(inbox, { collecting, serial, paused, idleSince: now });
  const ids = jobs.map(({ id }) => id);
  const groups = jobs.map(({ group }) => group);
  const heldIds = new Set((yield* round.find("id", ids)).map(({ id }) => id));
  const lines = yield* Lines.read(round, [], groups);
  for (const job of jobs) {
    if (heldIds.has(job.id)) continue;
    heldIds.add(job.id);
    const { status, attempts, interruptions, failedAt, holdsKey = false, body, headers, error, progress, result } = job;
    const row = { ...newRow(round, job, job.group), attempts, interruptions, failedAt, holdsKey, filing: job.filing };
    if (status === "pending" || job.blocksGroup) lines.join(row);
    if (status === "pending") schedule(row, now, job.runAt);
    else row.stage = status;
    if (status === "dead") row.death = ++inbox.deaths;
    if (status === "done") Object.assign(row, { dueAt: job.keptUntil, bytes: body.length + (result?.length ?? 0) });
    round.add(row, { body, headers, error, progress, result });
  }
}
