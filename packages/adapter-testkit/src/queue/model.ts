import { type JobStatus, type NewJob, type Outcome, SERIAL_GROUP } from "@iii-ts/core";

export interface ModelJob {
  id: string;
  functionId?: string;
  group?: string;
  dedupKey?: string;
  limitKey?: string;
  priority: number;
  status: JobStatus;
  attempts: number;
  interruptions: number;
  /** Once it has run or come due, a backend may choose its place among the other ready jobs of its priority. */
  hasLeftLine: boolean;
  blocksGroup?: boolean;
}

function isLive({ status }: ModelJob): boolean {
  return status !== "dead" && status !== "done";
}

function statusFor(runAt = 0): JobStatus {
  return runAt > Date.now() ? "delayed" : "waiting";
}

/** The ids of those that may go first, by priority and age. */
function firstAmong(ready: readonly ModelJob[]): string[] {
  const top = ready.filter(({ priority }) => ready.every((other) => other.priority <= priority));
  const oldestFresh = top.find(({ hasLeftLine }) => !hasLeftLine);
  return top.filter((job) => job.hasLeftLine || job === oldestFresh).map(({ id }) => id);
}

/** What one inbox should hold, as a plain list in enqueue order. Every time is past or far ahead. */
export class QueueModel {
  jobs: ModelJob[] = [];
  isCollecting = true;
  readonly #isSerial: boolean;
  readonly #keyConcurrency: number;
  /** For each key with a job that is free or running: the keys that have started one since it came or last did. */
  readonly #overtakers = new Map<string | undefined, Set<string | undefined>>();

  constructor(isSerial: boolean, keyConcurrency = Infinity) {
    this.#isSerial = isSerial;
    this.#keyConcurrency = keyConcurrency;
  }

  find(id: string): ModelJob | undefined {
    return this.jobs.find((job) => job.id === id);
  }

  /** Gives the right answers. There are two when one job has the id and another the dedup key. */
  enqueue({
    id,
    functionId,
    group,
    debounceKey,
    dedupKey = debounceKey,
    limitKey,
    priority = 0,
    runAt,
  }: NewJob): string[] {
    if (debounceKey !== undefined) {
      if (this.find(id)) return [id];
      const holder = this.jobs.find((job) => job.dedupKey === debounceKey && isLive(job));
      if (holder?.status === "running") holder.dedupKey = undefined;
      else this.#remove((job) => job === holder);
    }
    const holders = this.jobs.filter((job) => job.id === id || (dedupKey && job.dedupKey === dedupKey && isLive(job)));
    if (holders.length > 0) return holders.map((holder) => holder.id);
    const fresh = { attempts: 0, interruptions: 0, hasLeftLine: false };
    this.jobs.push({ id, functionId, group, dedupKey, limitKey, priority, status: statusFor(runAt), ...fresh });
    return [id];
  }

  /** Takes this subscription's copy of a topic's job. Gives the right answers, if it has any say in them. */
  copy(job: NewJob): string[] {
    return this.isCollecting ? this.enqueue(this.#isSerial ? { ...job, group: SERIAL_GROUP } : job) : [];
  }

  /** Adds a job whose delay has ended while it was stored. */
  comeDue(job: NewJob): void {
    if (this.find(job.id)) return;
    this.enqueue({ ...job, runAt: undefined });
    (this.find(job.id) as ModelJob).hasLeftLine = true;
  }

  /** The engine is gone, and its leases have ended. */
  loseLeases(): void {
    for (const { id, status } of this.jobs) {
      if (status === "running") this.settle(id, { type: "release", interrupted: true });
    }
  }

  /** The ids of the jobs that may be delivered next. */
  candidates(functions: ReadonlySet<string>): string[] {
    const ready = this.jobs
      .filter((job) => this.#isHead(job))
      .filter(({ status, functionId }) => status === "waiting" && (!functionId || functions.has(functionId)));
    const keys = [...new Set(ready.map(({ limitKey }) => limitKey))].filter((key) => this.#hasRoom(key));
    // No key starts a second job while another, which could, has not had its turn.
    const isFair = (key: string | undefined): boolean => !keys.some((other) => this.#overtakers.get(other)?.has(key));
    const turns = keys.includes(undefined) ? [undefined] : keys.filter(isFair);
    return turns.flatMap((key) => firstAmong(ready.filter(({ limitKey }) => limitKey === key)));
  }

  /** Call it after each step. A key with nothing to run loses its place, and a new one gets one. */
  placeKeys(): void {
    const busy = this.jobs.filter((job) => job.status === "running" || (job.status === "waiting" && this.#isHead(job)));
    const isBusy = (key: string | undefined): boolean => busy.some(({ limitKey }) => limitKey === key);
    for (const key of this.#overtakers.keys()) if (!isBusy(key)) this.#overtakers.delete(key);
    for (const { limitKey } of busy) if (!this.#overtakers.has(limitKey)) this.#overtakers.set(limitKey, new Set());
  }

  rekey(id: string, limitKey: string | undefined): void {
    const job = this.find(id);
    if (job && job.status !== "done") job.limitKey = limitKey;
  }

  /** A delayed job behind the head of its group waits for two things, so a backend may show it as either. */
  mayShowAsWaiting(id: string): boolean {
    const job = this.find(id);
    return job?.status === "delayed" && !this.#isHead(job);
  }

  start(id: string): void {
    const { limitKey } = Object.assign(this.find(id) as ModelJob, { status: "running", hasLeftLine: true });
    for (const overtakers of this.#overtakers.values()) overtakers.add(limitKey);
    this.#overtakers.set(limitKey, new Set());
  }

  settle(id: string, outcome: Outcome): void {
    const job = this.find(id) as ModelJob;
    if ("error" in outcome) job.attempts++;
    if (outcome.type === "release" && outcome.interrupted) job.interruptions++;
    if (outcome.type === "dead") job.blocksGroup = outcome.blockGroup && job.group !== undefined;
    if (outcome.type === "done" || outcome.type === "dead") job.status = outcome.type;
    else job.status = statusFor(outcome.type === "retry" ? outcome.at : outcome.until);
    if (outcome.type === "done" && !outcome.keep) this.#remove((each) => each === job);
  }

  cancel(id: string): boolean {
    return this.#remove((job) => job.id === id && isLive(job)) > 0;
  }

  purge(): number {
    return this.#remove(({ status }) => status === "waiting" || status === "delayed");
  }

  discard(id: string): number {
    return this.#remove((job) => job.id === id && job.status === "dead");
  }

  redrive(id: string): number {
    const job = this.find(id);
    if (job?.status !== "dead") return 0;
    if (!job.blocksGroup) this.jobs = [...this.jobs.filter((other) => other !== job), job];
    Object.assign(job, { status: "waiting", attempts: 0, interruptions: 0, blocksGroup: false });
    return 1;
  }

  /** Whether the job would simply take its place in enqueue order, which is all that this model knows. */
  canRegroup(job: ModelJob, group: string): boolean {
    const later = this.jobs.slice(this.jobs.indexOf(job));
    return !later.some(
      (each) => (each === job || each.group === group) && (each.blocksGroup || each.status === "running"),
    );
  }

  regroup(id: string, group: string): void {
    const job = this.find(id);
    if (job && job.status !== "done") job.group = group;
  }

  reassign(from: string, to: string): number {
    const jobs = this.jobs.filter((job) => job.functionId === from && isLive(job) && job.status !== "running");
    for (const job of jobs) job.functionId = to;
    return jobs.length;
  }

  #hasRoom(key: string | undefined): boolean {
    const running = this.jobs.filter(({ status, limitKey }) => status === "running" && limitKey === key);
    return key === undefined || running.length < this.#keyConcurrency;
  }

  #isHead(job: ModelJob): boolean {
    return (
      !job.group || job === this.jobs.find((each) => each.group === job.group && (isLive(each) || each.blocksGroup))
    );
  }

  #remove(matches: (job: ModelJob) => boolean): number {
    const before = this.jobs.length;
    this.jobs = this.jobs.filter((job) => !matches(job));
    return before - this.jobs.length;
  }
}
