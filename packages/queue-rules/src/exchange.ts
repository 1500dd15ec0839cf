import type { Claim, Exchange, Exchanged } from "./claims.ts";
import { keepAlive } from "./consumers.ts";
import type { Outcome } from "./jobs.ts";
import type { Keys } from "./keys.ts";
import { lease, leaseEnd, seqOf, takeUp } from "./leases.ts";
import { Lines, schedule } from "./lines.ts";
import { readRateWindow } from "./rate-window.ts";
import type { Round } from "./round.ts";
import { compareTurns, type JobRow, NO_FUNCTION } from "./rows.ts";
import { type Steps, wait } from "./steps.ts";
import { interrupt, sweep } from "./sweep.ts";

/** Settles, renews, takes up, does what is due, then claims. */
export function* exchange(round: Round, request: Exchange): Steps<Exchanged> {
  const { now } = round;
  keepAlive(round, request.consumerId);
  const { jobs, functions } = request.demand;
  if (jobs > 0 && !request.rateLimit && !request.perKey && !round.inbox.paused)
    round.table.expectClaim?.(functions, jobs);
  const lost = yield* settleAndRenew(round, request);
  const takenUp = request.takeUp && (yield* takeUp(round, request.takeUp));
  const nextDueAt = yield* sweep(round);
  const keys = request.perKey || round.inbox.keys ? round.keys : undefined;
  // A consumer that is closing may have been opened under earlier limits.
  if (keys) yield* keys.advance(jobs > 0 ? (request.perKey ?? {}) : undefined);
  const { claims, nextBytes, opensAt = Infinity } = yield* claim(round, request, keys);
  const dueAt = Math.min(nextDueAt, opensAt, keys?.wakesAt ?? Infinity);
  if (round.client.leaseMs === undefined) noteWorkers(round, request);
  if (dueAt <= now) round.signal = "ready";
  return { claims, takenUp, lost, nextBytes, dueInMs: dueAt > now && dueAt < Infinity ? dueAt - now : undefined };
}

/** Records for the next engine whether to wait for the workers of the jobs that it finds running. */
function noteWorkers({ inbox }: Round, { demand, takeUp }: Exchange): void {
  if (demand.mayOutlive || takeUp) inbox.mayOutlive = true;
  else if (inbox.mayOutlive && inbox.running === 0) inbox.mayOutlive = false;
}

/** Their workers may be running them, so they count against the concurrency. */
function slotsOfLeftJobs({ inbox: { left }, now }: Round): number {
  return left && left.until > now ? left.jobs : 0;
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
    const job = round.edit(row);
    job.runAt = outcome.until ?? job.runAt;
    (outcome.interrupted ? interrupt : schedule)(job, now, outcome.until);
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
  if (outcome.type === "release" || (outcome.type === "done" && !outcome.keep)) return;
  if (outcome.headers !== undefined) round.edit(row, { headers: outcome.headers });
  if (outcome.type !== "retry") round.edit(row).filing = outcome.filing;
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

function* claim(
  round: Round,
  request: Exchange,
  keys: Keys | undefined,
): Steps<{ claims: Claim[]; nextBytes?: number; opensAt?: number }> {
  const { demand, rateLimit, maxBytes = Infinity } = request;
  if (demand.jobs <= 0 || demand.bytes <= 0 || round.inbox.paused) return { claims: [] };
  const readied = round.edited().filter(({ stage }) => stage === "ready");
  if (round.inbox.waiting + readied.length === 0 && !keys) return { claims: [] };
  const window = rateLimit && (yield* readRateWindow(round, rateLimit));
  const limit = Math.min(demand.jobs - slotsOfLeftJobs(round), window?.room ?? Infinity);
  const stored = limit > 0 ? yield* wait(round.table.ready(demand.functions, limit)) : [];
  const isWanted = (id: string): boolean => id === NO_FUNCTION || demand.functions?.has(id) !== false;
  // A job that was ready may just have been taken up.
  const waiting = request.takeUp ? stored.filter((row) => !round.hasChanged(row)) : stored;
  let turns = waiting.concat(readied.filter(({ functionId }) => isWanted(functionId))).sort(compareTurns);
  if (keys && limit > 0) {
    const keyed = yield* keys.next(isWanted, limit);
    // Jobs that were stored under other settings go first, so that no backlog hides them.
    turns = request.perKey ? turns.concat(keyed) : keyed.concat(turns);
  }
  turns = turns.slice(0, Math.max(limit, 0));

  let bytes = 0;
  const rows: JobRow[] = [];
  for (const row of turns) {
    if (bytes >= demand.bytes || bytes + row.bytes > maxBytes) break;
    bytes += row.bytes;
    rows.push(row);
  }
  const claims = yield* lease(round, rows);
  if (keys) yield* keys.started(rows);
  return { claims, nextBytes: turns[rows.length]?.bytes, opensAt: window?.admit(rows.length) };
}
