import type { Round } from "./round.ts";
import type { JobRow, Stage } from "./rows.ts";
import { type Steps, wait } from "./steps.ts";

/**
 * The jobs of a group wait in a line: each names the one that it follows, and the store keeps the line's tail.
 * An index by group would do the same, but under a long backlog every job would dirty a page of its own.
 */
export class Lines {
  readonly #round: Round;
  readonly #storedTails = new Map<string, number | undefined>();
  /** By the `seq` of the job that each follows. */
  readonly #followers = new Map<number | undefined, JobRow | undefined>();

  private constructor(round: Round) {
    this.#round = round;
  }

  /** Reads what it takes for these jobs to leave their lines, and for jobs to join these groups. */
  static *read(round: Round, leaving: readonly JobRow[], joined: readonly (string | undefined)[] = []): Steps<Lines> {
    const lines = new Lines(round);
    const seqs = leaving.filter((row) => row.holdsPlace).map((row) => row.seq);
    for (const row of yield* round.find("follows", seqs)) lines.#followers.set(row.follows, row);
    if (joined.every((group) => group === undefined)) return lines;
    const groups = [...new Set(joined)].filter((group) => group !== undefined);
    const tails = yield* wait(round.table.tails(groups));
    for (const [index, group] of groups.entries()) lines.#storedTails.set(group, tails[index]);
    return lines;
  }

  tailOf(group: string): number | undefined {
    const { tails } = this.#round;
    return tails.has(group) ? tails.get(group) : this.#storedTails.get(group);
  }

  /** Puts a job, which is new or being edited, at the end of its group's line, if it has a group. */
  join(job: JobRow): void {
    if (job.group !== undefined) this.insert(job, this.tailOf(job.group), undefined);
  }

  /** As `join`, but between two neighbours. */
  insert(job: JobRow, previous: number | undefined, next: JobRow | undefined): void {
    this.#link(job.group as string, previous, job);
    this.#link(job.group as string, job.seq, next && this.#round.edit(next));
  }

  /** Takes a job that is being edited out of its line. */
  leave(job: JobRow): void {
    this.#closeGap(job);
    job.holdsPlace = false;
    job.follows = undefined;
  }

  delete(row: JobRow): void {
    this.#closeGap(this.#round.current(row));
    this.#round.delete(row);
  }

  #closeGap({ holdsPlace, group, follows, seq }: JobRow): void {
    if (!holdsPlace) return;
    const next = this.#followers.get(seq);
    this.#link(group as string, follows, next && this.#round.edit(next));
  }

  #link(group: string, previous: number | undefined, job: JobRow | undefined): void {
    this.#followers.set(previous, job);
    if (!job) return void this.#round.tails.set(group, previous);
    job.holdsPlace = true;
    job.follows = previous;
    if (job.stage === "ready" || job.stage === "behind") job.stage = waitingStage(job);
  }
}

function waitingStage({ follows, limitKey }: JobRow): Stage {
  return follows === undefined && limitKey === undefined ? "ready" : "behind";
}

/** Makes a job wait for its turn, and first for `runAt` if that is still to come. */
export function schedule(job: JobRow, now: number, runAt = now): void {
  job.stage = runAt > now ? "delayed" : waitingStage(job);
  job.dueAt = runAt > now ? runAt : undefined;
  job.lease = undefined;
}
