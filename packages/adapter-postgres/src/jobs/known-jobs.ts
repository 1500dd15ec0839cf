import type { JobRow, Texts } from "@iii-ts/core/adapter";
import { type Lane, laneOf } from "./lanes.ts";

/** A job as the table has it. `texts` is there if they are small, and it has no notes. */
export interface StoredJob {
  row: JobRow;
  bodyId: string | null;
  texts: Texts | undefined;
}

/** All of a lane's jobs whose `seq` is at most `upTo`. */
interface Front {
  jobs: Map<number, StoredJob>;
  upTo: number;
  isSorted: boolean;
}

const MOST_JOBS = 2000;

/** The first jobs of one inbox's lanes, as far as this engine has written or read them. */
export class KnownJobs {
  readonly #fronts = new Map<string, Front>();
  #size = 0;

  get(lane: string, seq: number): StoredJob | undefined {
    return this.#fronts.get(lane)?.jobs.get(seq);
  }

  /** The first `limit` jobs of each of these lanes, if they are all known. */
  first(lanes: readonly Lane[], limit: number): StoredJob[] | undefined {
    const found: StoredJob[] = [];
    for (const { name, count } of lanes) {
      const front = this.#fronts.get(name);
      if (!front || front.jobs.size < Math.min(count, limit)) return undefined;
      if (!front.isSorted && count > limit) {
        front.jobs = new Map([...front.jobs].sort(([left], [right]) => left - right));
        front.isSorted = true;
      }
      const end = found.length + limit;
      for (const job of front.jobs.values()) if (found.push(job) === end) break;
    }
    return found;
  }

  /** Takes jobs that were read in order from the start of their lanes. */
  learn(jobs: readonly StoredJob[]): void {
    for (const job of jobs) if (job.row.seq > (this.#fronts.get(laneOf(job.row))?.upTo ?? 0)) this.#put(job);
  }

  /** `count` is how many jobs its lane had before. */
  add(job: StoredJob, count: number): void {
    const front = this.#fronts.get(laneOf(job.row));
    const isWhole = (front?.jobs.size ?? 0) === count;
    if (job.row.seq <= (front?.upTo ?? 0) || (isWhole && this.#size < MOST_JOBS)) this.#put(job);
  }

  delete(row: JobRow): void {
    const lane = laneOf(row);
    const jobs = this.#fronts.get(lane)?.jobs;
    if (jobs?.delete(row.seq)) this.#size--;
    if (jobs?.size === 0) this.#fronts.delete(lane);
  }

  /** Jobs that join a front in its middle can make it grow without end. */
  get isOverfull(): boolean {
    return this.#size > 2 * MOST_JOBS;
  }

  #put(job: StoredJob): void {
    const [lane, { seq }] = [laneOf(job.row), job.row];
    const front = this.#fronts.get(lane) ?? { jobs: new Map(), upTo: 0, isSorted: true };
    if (front.jobs.size === 0) this.#fronts.set(lane, front);
    front.jobs.set(seq, job);
    this.#size++;
    if (seq > front.upTo) front.upTo = seq;
    else front.isSorted = false;
  }
}
