import type { InboxStats, JobStatus, StoredJob, Subscription } from "@iii-ts/core";
import type { Located } from "../directory.ts";
import { functionIdOf } from "../subscription-names.ts";
import type { Crew } from "./crew.ts";
import type { Absence } from "./faults.ts";

/** An inbox, with what its backend and the engines say about it. */
export interface Observed extends Located {
  stats: Partial<InboxStats>;
  crew: Crew;
  /** The first jobs with a status. None from a backend that cannot list them. */
  sample(status: Exclude<JobStatus, "done" | "dead">): Promise<StoredJob[]>;
  /** Waiting jobs behind `front` that are for other functions, and whether every such function was found. */
  beyond(front: readonly StoredJob[]): Promise<{ jobs: StoredJob[]; isComplete: boolean }>;
}

interface Staffing {
  /** Whether a worker is there to run its jobs. Absent where that cannot be told, as for an empty queue. */
  served?: boolean;
  absences: Absence[];
  /** Whether a worker is missing, unless an engine about which nothing is known has it. */
  isInDoubt?: boolean;
  /** Whether a function that its jobs need may have been overlooked. */
  isSampled?: boolean;
}

function subscriptionStaffing(inbox: Subscription, { stats, crew }: Observed): Staffing {
  const { waiting, delayed, running = 0, consumers = 0, oldestAt } = stats;
  const backlog = { waiting, delayed, oldest_at: oldestAt };
  const [missing] = crew.holdersOf(inbox).sort((a, b) => a.length - b.length);
  if (missing?.length === 0 || (crew.isRunByAll(inbox) && consumers > 0)) return { served: true, absences: [] };
  if (crew.hasUnseen(inbox, consumers)) return { served: true, absences: [], isInDoubt: true };
  if (missing) {
    const reasonOf = (id: string): Absence["reason"] => (crew.has(id) ? "apart" : "no_function");
    return {
      served: running > 0,
      absences: missing.map((id) => ({ reason: reasonOf(id), function_id: id, ...backlog })),
    };
  }
  // The last holder has gone, and its engine is finishing the jobs in hand.
  if (consumers > 0) return { served: true, absences: [] };
  const function_id = functionIdOf(inbox);
  return {
    served: false,
    absences: [{ reason: crew.has(function_id) ? "replaced" : "not_held", function_id, ...backlog }],
  };
}

function absencesAmong(jobs: readonly StoredJob[], is_sampled: boolean): Absence[] {
  return Array.from(new Set(jobs.flatMap(({ functionId }) => functionId ?? [])), (function_id) => {
    const own = jobs.filter(({ functionId }) => functionId === function_id);
    const waiting = own.filter(({ status }) => status === "waiting");
    const counts = { waiting: waiting.length, delayed: own.length - waiting.length };
    return { reason: "no_function", function_id, ...counts, oldest_at: waiting[0]?.enqueuedAt, is_sampled };
  });
}

async function queueStaffing({ inbox, stats, crew, sample, beyond }: Observed): Promise<Staffing> {
  const { waiting = 0, delayed = 0, running = 0, consumers } = stats;
  const hasUnseen = crew.hasUnseen(inbox, consumers);
  const [front, delayedJobs, runningJobs] = await Promise.all([
    sample("waiting"),
    sample("delayed"),
    hasUnseen ? sample("running") : [],
  ]);
  const rest = front.length < waiting ? await beyond(front) : { jobs: [], isComplete: true };
  const waitingJobs = [...front, ...rest.jobs];
  const runningFunctions = new Set(runningJobs.map(({ functionId }) => functionId));
  const hasWorker = ({ functionId = "" }: StoredJob): boolean =>
    crew.has(functionId) || runningFunctions.has(functionId);
  const jobs = [...waitingJobs, ...delayedJobs];
  const isSampled = !rest.isComplete || delayedJobs.length < delayed;
  const unserved = jobs.filter((job) => !hasWorker(job));
  const absences = absencesAmong(unserved, jobs.length < waiting + delayed);
  const served = running > 0 || waitingJobs.some(hasWorker) || undefined;
  if (hasUnseen) return { served, absences: [], isInDoubt: absences.length > 0, isSampled };
  return { served: served ?? (waitingJobs.length > 0 ? false : undefined), absences, isSampled };
}

/** Who runs an inbox's jobs, and who is missing, across the engines. */
export async function staffingOf(observed: Observed): Promise<Staffing> {
  return "topic" in observed.inbox ? subscriptionStaffing(observed.inbox, observed) : queueStaffing(observed);
}
