import { schedule } from "./lines.ts";
import type { Round } from "./round.ts";
import type { JobRow } from "./rows.ts";
import type { Steps } from "./steps.ts";

/** The first of `rows`: as many as one transaction should handle, and at least one. */
export function firstChunk({ client }: Round, rows: readonly JobRow[]): JobRow[] {
  let bytes = 0;
  const last = rows.findIndex((row) => {
    bytes += row.bytes;
    return bytes >= client.chunkBytes;
  });
  return rows.slice(0, Math.min(last < 0 ? rows.length : last + 1, client.chunkJobs));
}

/** A job whose run was cut short is still the head of its group, and has used no attempt. */
export function interrupt(job: JobRow, now: number): void {
  job.interruptions++;
  schedule(job, now);
}

/** The soonest due time that the store has, among those after a given time. */
export function* nextDueAt(round: Round, after?: number): Steps<number> {
  const { delayed, done, running, left } = round.inbox;
  const graceEndsAt = left && left.until > (after ?? -Infinity) ? left.until : Infinity;
  if (delayed + done + (round.client.leaseMs === undefined ? 0 : running) === 0) return graceEndsAt;
  return Math.min(graceEndsAt, (yield* round.range("dueAt", 1, after))[0]?.dueAt ?? Infinity);
}

/**
 * Handles a chunk of the jobs whose due time has come: it ends delays, takes back jobs whose leases have run out, and drops
 * expired results. It gives the next due time, which has passed if more is left.
 */
export function* sweep(round: Round): Steps<number> {
  const { now, client } = round;
  let soonest = yield* nextDueAt(round);
  if (soonest <= now) {
    yield* endGrace(round);
    const due = yield* round.range("dueAt", client.chunkJobs, -Infinity, now);
    const chunk = firstChunk(round, due);
    for (const row of chunk) {
      // This round may have settled or renewed the job just in time.
      if (row.stage === "running" && round.hasChanged(row)) continue;
      if (row.stage === "done") round.delete(row);
      else (row.stage === "running" ? interrupt : schedule)(round.edit(row), now);
    }
    if (chunk.length === due.length && due.length < client.chunkJobs) soonest = yield* nextDueAt(round, now);
  }
  return round.edited().reduce((least, { dueAt = Infinity }) => Math.min(least, dueAt), soonest);
}

/** Interrupts the jobs that the engine before left, once their time to be taken up is over. */
export function* endGrace(round: Round): Steps<void> {
  const { inbox, now } = round;
  if (!inbox.left || inbox.left.until > now) return;
  for (const row of yield* round.range("running", inbox.running)) {
    if (row.lease === undefined && !round.hasChanged(row)) interrupt(round.edit(row), now);
  }
}
