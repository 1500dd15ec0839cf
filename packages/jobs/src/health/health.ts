import { failureOf } from "../envelope.ts";
import {
  absenceFault,
  backlogFault,
  behindFault,
  deadLettersFault,
  type Fault,
  pausedFault,
  retryingFault,
} from "./faults.ts";
import { type Observed, staffingOf } from "./staffing.ts";

export interface Health {
  /** `unknown` where the backend or the other engines tell too little to call it healthy. */
  state: "faulty" | "stopped" | "served" | "idle" | "unknown";
  /** Worst first. */
  faults: Fault[];
  /** Whether a worker is there to run its jobs. Absent where that cannot be told, as for an empty queue. */
  served?: boolean;
  /** A function that its jobs need and that no worker has. */
  missing_function?: string;
  /** Whether a worker is known to be missing, for some of its jobs or all. */
  lacks_worker: boolean;
  /** Whether its oldest job has waited long, though it is not paused and no worker is known to be missing. */
  behind: boolean;
  /** Whether it has jobs that were not looked at, and that may need a function which no worker has. */
  is_sampled: boolean;
}

/** That of an inbox whose backend did not answer. */
export const UNKNOWN_HEALTH: Health = {
  state: "unknown",
  faults: [],
  lacks_worker: false,
  behind: false,
  is_sampled: false,
};

const BEHIND_MS = 5 * 60_000;
const LATELY_MS = 30_000;

/** A job keeps the time of its enqueue, although its wait begins only when it is due or redriven. */
async function hasWaitedLong(
  { stats: { oldestAt }, sample }: Observed,
  redrivenAt: number,
  now: number,
): Promise<boolean> {
  if (oldestAt === undefined || now - Math.max(oldestAt, redrivenAt) <= BEHIND_MS) return false;
  const jobs = await sample("waiting");
  if (!jobs.some(({ enqueuedAt }) => enqueuedAt === oldestAt)) return true;
  return jobs.some(({ enqueuedAt, runAt = 0 }) => now - Math.max(enqueuedAt, runAt) > BEHIND_MS);
}

/** The one judgement of an inbox. The CLI and the console only render it. */
export async function healthOf(observed: Observed, now: number): Promise<Health> {
  const { source, inbox, stats, crew, sample } = observed;
  const { waiting, running, dead, paused = false, collecting = true } = stats;
  const { control, inspect } = source.backend.adapter;
  const last = crew.activityOf(inbox);
  const endedAt = Math.max(last.done, last.retry, last.dead);
  const isMoving = now - endedAt < LATELY_MS;
  const { served, absences, isInDoubt, isSampled = false } = await staffingOf(observed);

  // A subscription that has stopped collecting, and has no jobs left, needs no worker.
  let faults = absences
    .filter((absence) => collecting || absence.waiting || absence.delayed)
    .map((absence) => absenceFault(absence, collecting));
  const isExplained = paused || faults.some(({ severity }) => severity === "error");
  const behind = !isExplained && (await hasWaitedLong(observed, last.redrive, now));
  const error = (await sample("delayed")).find((job) => job.error !== undefined)?.error;
  if (dead) faults.push(deadLettersFault(stats, !isExplained && !error && Boolean(waiting) && running === 0));
  if (paused) faults.push(pausedFault(stats));
  if (error !== undefined) faults.push(retryingFault(failureOf({ error, attempts: 0 }).message));
  else if (!control && (now < last.retryDue || now - last.retry < LATELY_MS)) faults.push(retryingFault(undefined));
  // Without a list of the jobs, only their outcomes show that they have a worker, and an unseen engine's are not known.
  const isStanding = !control && Boolean(waiting) && served === undefined && !isMoving;
  const hasUnseen = crew.hasUnseen(inbox, stats.consumers);
  if (isStanding && !hasUnseen) faults.push(backlogFault(stats, source.backend.name));
  if (behind) faults.push(behindFault(stats, !hasUnseen && now - Math.max(endedAt, crew.startedAt) > BEHIND_MS));
  if ("topic" in inbox && source.reviewFaults) faults = await source.reviewFaults(inbox, faults);
  faults.sort((a, b) => Number(b.severity === "error") - Number(a.severity === "error"));

  const stateOf = (): Health["state"] => {
    if (faults.length > 0) return "faulty";
    if (!inspect || isInDoubt || isStanding) return "unknown";
    if ("topic" in inbox && !collecting) return "stopped";
    // A queue that its workers keep empty has no job to tell by.
    return (served ?? isMoving) ? "served" : "idle";
  };
  const missing_function = absences.find(({ reason }) => reason === "no_function")?.function_id;
  const lacks_worker = absences.length > 0;
  return { state: stateOf(), faults, served, missing_function, lacks_worker, behind, is_sampled: isSampled };
}
