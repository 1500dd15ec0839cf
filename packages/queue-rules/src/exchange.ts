import type { Claim, Exchange, Exchanged } from "./claims.ts";
import { keepAlive } from "./consumers.ts";
import type { Outcome } from "./jobs.ts";
import { Lines, schedule } from "./lines.ts";
import { readRateWindow } from "./rate-window.ts";
import type { Round } from "./round.ts";
import { compareTurns, type JobRow, NO_FUNCTION, type Texts } from "./rows.ts";
import { type Steps, wait } from "./steps.ts";
import { interrupt, sweep } from "./sweep.ts";
import { toJob } from "./views.ts";

/** Settles, renews, does what is due, then claims. */
export function* exchange(round: Round, request: Exchange): Steps<Exchanged> {
  const { now } = round;
  keepAlive(round, request.consumerId);
  const lost = yield* settleAndRenew(round, request);
  const nextDueAt = yield* sweep(round);
  const { claims, nextBytes, opensAt = Infinity } = yield* claim(round, request);
  const dueAt = Math.min(nextDueAt, opensAt);
  if (dueAt <= now) round.signal = "ready";
  return { claims, lost, nextBytes, dueInMs: dueAt > now && dueAt < Infinity ? dueAt - now : undefined };
}

/** A lease starts with its job's `seq`. */
function seqOf(lease: string): number {
  return Number.parseInt(lease, 10);
}

function leaseEnd({ now, client: { leaseMs } }: Round): number | undefined {
  return leaseMs === undefined ? undefined : now + leaseMs;
}

/** Gives the leases to renew that are no longer held. */
function* settleAndRenew(round: Round, { settle, renew }: Exchange): Steps<string[]> {
  if (settle.length + renew.length === 0) return [];
  const held = new Map<string | undefined, JobRow>();
  const seqs = settle.map(({ lease }) => seqOf(lease)).concat(renew.map(seqOf));
  for (const row of yield* round.find("seq", seqs)) held.set(row.lease, row);
  const settled = settle.map(({ lease }) => held.get(lease)).filter((row) => row !== undefined);
  const lines = yield* Lines.read(round, settled);
  for (const { lease, outcome } of settle) {
    const row = held.get(lease);
    if (held.delete(lease)) end(round, lines, row as JobRow, outcome);
  }
  const dueAt = leaseEnd(round);
  for (const lease of dueAt === undefined ? [] : renew) {
    const row = held.get(lease);
    if (row) round.edit(row).dueAt = dueAt;
  }
  return renew.filter((lease) => !held.has(lease));
}

function end(round: Round, lines: Lines, row: JobRow, outcome: Outcome): void {
  const { now } = round;
  if (outcome.type === "release") {
    (outcome.interrupted ? interrupt : schedule)(round.edit(row), now);
  } else if (outcome.type === "retry") {
    const job = fail(round, row, outcome.error);
    job.runAt = outcome.at;
    schedule(job, now, outcome.at);
  } else if (outcome.type === "dead") {
    const job = fail(round, row, outcome.error);
    finish(job, "dead", undefined);
    job.death = ++round.inbox.deaths;
    if (!outcome.blockGroup) lines.leave(job);
  } else if (outcome.keep) {
    const { result, until } = outcome.keep;
    const job = round.edit(row, { result });
    finish(job, "done", until);
    job.bytes += result.length;
    lines.leave(job);
  } else {
    lines.delete(row);
  }
}

function fail(round: Round, row: JobRow, error: string): JobRow {
  const job = round.edit(row, { error });
  job.attempts++;
  job.failedAt = round.now;
  return job;
}

function finish(job: JobRow, stage: "done" | "dead", dueAt: number | undefined): void {
  job.stage = stage;
  job.dueAt = dueAt;
  job.lease = undefined;
  job.holdsKey = false;
}

function* claim(round: Round, request: Exchange): Steps<{ claims: Claim[]; nextBytes?: number; opensAt?: number }> {
  const { demand, rateLimit, maxBytes = Infinity } = request;
  if (demand.jobs <= 0 || demand.bytes <= 0 || round.inbox.paused) return { claims: [] };
  const readied = round.edited().filter(({ stage }) => stage === "ready");
  if (round.inbox.waiting + readied.length === 0) return { claims: [] };
  const window = rateLimit && (yield* readRateWindow(round, rateLimit));
  const limit = Math.min(demand.jobs, window?.room ?? Infinity);
  const stored = limit > 0 ? yield* wait(round.table.ready(demand.functions, limit)) : [];
  const isWanted = ({ functionId }: JobRow): boolean =>
    functionId === NO_FUNCTION || demand.functions?.has(functionId) !== false;
  const turns = stored.concat(readied.filter(isWanted)).sort(compareTurns).slice(0, limit);

  let bytes = 0;
  const rows: JobRow[] = [];
  for (const row of turns) {
    if (bytes >= demand.bytes || bytes + row.bytes > maxBytes) break;
    bytes += row.bytes;
    rows.push(row);
  }
  const texts = yield* round.texts(rows);
  const claimId = round.client.newClaimId();
  const claims = rows.map((row, index) => {
    const job = round.edit(row);
    job.stage = "running";
    job.dueAt = leaseEnd(round);
    job.lease = `${job.seq}:${claimId}`;
    return { job: toJob(job, texts[index] as Texts), lease: job.lease };
  });
  return { claims, nextBytes: turns[rows.length]?.bytes, opensAt: window?.admit(rows.length) };
}
