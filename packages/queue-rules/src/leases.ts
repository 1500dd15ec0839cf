import type { Claim, TakeUp } from "./claims.ts";
import type { Round } from "./round.ts";
import { isFree, type JobRow, type Texts } from "./rows.ts";
import type { Steps } from "./steps.ts";
import { endGrace } from "./sweep.ts";
import { toJob } from "./views.ts";

/** A lease starts with its job's `seq`. For any other text this gives 0, which no job has. */
export function seqOf(lease: string): number {
  const seq = Number.parseInt(lease, 10);
  return Number.isSafeInteger(seq) ? seq : 0;
}

export function leaseEnd({ now, client: { leaseMs } }: Round): number | undefined {
  return leaseMs === undefined ? undefined : now + leaseMs;
}

/** Starts a run of each job, under a new lease. */
export function* lease(round: Round, rows: readonly JobRow[]): Steps<Claim[]> {
  const texts = yield* round.texts(rows);
  const claimId = round.client.newClaimId();
  return rows.map((row, index) => {
    const job = round.edit(row);
    job.stage = "running";
    job.dueAt = leaseEnd(round);
    job.lease = `${job.seq}:${claimId}`;
    const notes = round.notesOn(row);
    return { job: toJob(job, (notes ? { ...texts[index], ...notes } : texts[index]) as Texts), lease: job.lease };
  });
}

/** A store with no `leaseMs` keeps its leases in memory, so it knows a run of the engine before by its job and counts. */
function isSameRun(job: JobRow, run: TakeUp): boolean {
  if (job.id !== run.id || job.enqueuedAt !== run.enqueuedAt || job.attempts !== run.attempts) return false;
  if (isFree(job)) return job.interruptions === run.interruptions + 1;
  return job.stage === "running" && job.interruptions === run.interruptions && (job.lease ?? run.lease) === run.lease;
}

/** Does what `Exchange.takeUp` describes. A run that goes on was not interrupted after all. */
export function* takeUp(round: Round, runs: readonly TakeUp[]): Steps<(Claim | undefined)[]> {
  const found = yield* round.find("seq", [...new Set(runs.map((run) => seqOf(run.lease)))]);
  const bySeq = new Map(found.filter((row) => !round.isDeleted(row)).map((row) => [row.seq, row]));
  const rows = runs.map((run) => {
    const row = bySeq.get(seqOf(run.lease));
    if (!row || !isSameRun(round.current(row), run)) return undefined;
    bySeq.delete(row.seq);
    round.edit(row).interruptions = run.interruptions;
    return row;
  });
  const claims = yield* lease(
    round,
    rows.filter((row) => row !== undefined),
  );
  return rows.map((row) => row && claims.shift());
}

/** How much longer than its worker's grace a job waits, so that its signal has fired before it starts again. */
const GRACE_MARGIN = 1.2;

/**
 * For a store with no `leaseMs`: takes over from the engine that had it before, whose consumers leave now. The jobs
 * that it left running are interrupted, but those that a worker may still have first wait for `graceMs`.
 */
export function* takeOver(round: Round, graceMs: number | undefined): Steps<void> {
  const { inbox, now } = round;
  if (inbox.consumers.length > 0) Object.assign(inbox, { consumers: [], idleSince: now });
  if (inbox.running === 0) return;
  const until = Math.min(inbox.idleSince ?? now, now) + (graceMs ?? 0) * GRACE_MARGIN;
  inbox.left = { jobs: inbox.running, until: inbox.mayOutlive ? until : now };
  yield* endGrace(round);
}
