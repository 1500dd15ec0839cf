import type { JsonText } from "@iii-ts/protocol";
import { Lines, schedule } from "./lines.ts";
import type { Round, Rule } from "./round.ts";
import type { JobRow } from "./rows.ts";
import { type Steps, wait } from "./steps.ts";
import { firstChunk } from "./sweep.ts";

/** One chunk of a bulk operation: how many jobs it handled, and the rule for the next transaction if more is left. */
export interface Chunk {
  count: number;
  rest?: Rule<Chunk>;
}

type Action = (round: Round, rows: readonly JobRow[]) => Steps<void>;

export function* discard(round: Round, rows: readonly JobRow[]): Steps<void> {
  const lines = yield* Lines.read(round, rows);
  for (const row of rows) lines.delete(row);
}

/** A dead letter that blocks its group runs in its place. Any other goes to the back. */
export function* redrive(round: Round, rows: readonly JobRow[]): Steps<void> {
  const groups = rows.map(({ group }) => group);
  const lines = yield* Lines.read(round, [], groups);
  for (const row of rows) {
    const job = round.edit(row, { error: undefined, progress: undefined });
    Object.assign(job, { attempts: 0, interruptions: 0, death: undefined, runAt: undefined, failedAt: undefined });
    job.filing = undefined;
    if (!job.holdsPlace) {
      job.seq = round.nextSeq();
      lines.join(job);
    }
    schedule(job, round.now);
  }
}

export function* cancel(round: Round, id: string): Steps<boolean> {
  const [row] = yield* round.find("id", [id]);
  if (!row || row.stage === "dead" || row.stage === "done") return false;
  yield* discard(round, [row]);
  if (row.stage === "running") round.signal = "revoked";
  return true;
}

export function* setProgress(round: Round, id: string, progress: JsonText): Steps<boolean> {
  const [row] = yield* round.find("id", [id]);
  if (row?.stage === "running") round.edit(row, { progress });
  return row?.stage === "running";
}

/** Acts on a chunk of `rows`, which are all that are left unless there is a whole chunk of them. */
function* actOn(round: Round, rows: readonly JobRow[], action: Action, rest: Rule<Chunk>): Steps<Chunk> {
  const chunk = firstChunk(round, rows);
  yield* action(round, chunk);
  const isLast = chunk.length === rows.length && rows.length < round.client.chunkJobs;
  return { count: chunk.length, rest: isLast ? undefined : rest };
}

export function mark(round: Round): Steps<number> {
  return wait(round.lastSeq);
}

/** Jobs that are enqueued meanwhile, or after the mark `lastSeq`, stay. */
export function* purge(round: Round, lastSeq: number = round.lastSeq): Steps<Chunk> {
  let rows: JobRow[] = [];
  // Those behind go first, so that deleting a head readies no job that is about to go.
  for (const stage of ["behind", "ready", "delayed"] as const) {
    const room = round.client.chunkJobs - rows.length;
    if (room > 0) rows = rows.concat(yield* round.range(stage, room, -Infinity, lastSeq));
  }
  return yield* actOn(round, rows, discard, (next) => purge(next, lastSeq));
}

/** Oldest death first. Jobs that die meanwhile are left alone, so that a redrive of jobs that keep failing ends. */
export function* forAllDead(round: Round, action: Action, deaths: number = round.inbox.deaths): Steps<Chunk> {
  const rows = yield* round.range("death", round.client.chunkJobs, -Infinity, deaths);
  return yield* actOn(round, rows, action, (next) => forAllDead(next, action, deaths));
}

/** Oldest death first. The first chunk sorts the ids, so later ones look up only those whose turn it is. */
export function* forDead(round: Round, action: Action, ids: readonly string[], isSorted = false): Steps<Chunk> {
  const asked = isSorted ? ids.slice(0, round.client.chunkJobs) : ids;
  const rows = (yield* round.find("id", [...new Set(asked)]))
    .filter(({ stage }) => stage === "dead")
    .sort((left, right) => (left.death as number) - (right.death as number));
  const chunk = firstChunk(round, rows);
  yield* action(round, chunk);
  const left = [...rows.slice(chunk.length).map(({ id }) => id), ...ids.slice(asked.length)];
  return { count: chunk.length, rest: left.length > 0 ? (next) => forDead(next, action, left, true) : undefined };
}
