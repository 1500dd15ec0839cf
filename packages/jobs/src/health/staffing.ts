import type { Engine, InboxStats, JobStatus, StoredJob } from "@iii-ts/core";
import type { Located } from "../directory.ts";
import { functionIdOf } from "../subscription-names.ts";

/** Jobs that no worker is there to run. A count that the backend cannot give is absent. */
export interface Absence {
  /**
   * `no_function`: no worker of this engine has the function. `not_held`: no worker holds the trigger.
   * `replaced`: none holds it though one has its function, as after a change to the trigger.
   */
  reason: "no_function" | "not_held" | "replaced";
  function_id: string;
  waiting?: number;
  delayed?: number;
  oldest_at?: number;
  /** Whether the counts are those of a sample, so that there may be more. */
  is_sampled?: boolean;
}

interface Staffing {
  /** Whether a worker is there to run its jobs. Absent where that cannot be told, as for an empty queue. */
  served?: boolean;
  absences: Absence[];
}

/** Consoles ask every few seconds, so only the front of a backlog is read. */
const SAMPLE = { limit: 250, maxBytes: 256 * 1024 };

/** The first jobs with a status. None from a backend that cannot list them. */
export async function sampleOf({ source, inbox }: Located, status: JobStatus, count = 0): Promise<StoredJob[]> {
  const page = count > 0 ? await source.backend.adapter.control?.list(inbox, status, SAMPLE) : undefined;
  return page?.items ?? [];
}

function absencesAmong(engine: Engine, jobs: readonly StoredJob[], is_sampled: boolean): Absence[] {
  const absent = new Set(jobs.flatMap(({ functionId: id }) => (id && !engine.functions.available.has(id) ? id : [])));
  return Array.from(absent, (function_id) => {
    const own = jobs.filter(({ functionId }) => functionId === function_id);
    const waiting = own.filter(({ status }) => status === "waiting");
    const counts = { waiting: waiting.length, delayed: own.length - waiting.length };
    return { reason: "no_function", function_id, ...counts, oldest_at: waiting[0]?.enqueuedAt, is_sampled };
  });
}

/** Who runs an inbox's jobs, and who is missing. `delayedJobs` is a sample. */
export async function staffingOf(
  engine: Engine,
  located: Located,
  stats: Partial<InboxStats>,
  delayedJobs: readonly StoredJob[],
): Promise<Staffing> {
  const { source, inbox } = located;
  const { waiting, delayed, running = 0, consumers = 0, paused, oldestAt } = stats;
  const { available } = engine.functions;
  if ("topic" in inbox) {
    const backlog = { waiting, delayed, oldest_at: oldestAt };
    const binding = source.bindings.find(inbox);
    if (binding?.isHeld) {
      const missing = binding.functionIds.filter((id) => !available.has(id));
      const absences = missing.map((function_id): Absence => ({ reason: "no_function", function_id, ...backlog }));
      return { served: running > 0 || missing.length === 0, absences };
    }
    if (consumers > 0) return { served: true, absences: [] };
    const function_id = functionIdOf(inbox);
    const reason = available.has(function_id) ? "replaced" : "not_held";
    return { served: false, absences: [{ reason, function_id, ...backlog }] };
  }
  // Another engine's workers may have any function. Only jobs that are ready while nothing runs show that they do not.
  const hasOtherEngines = consumers > 1;
  if (hasOtherEngines && (running > 0 || paused)) return { served: running > 0 || undefined, absences: [] };
  const waitingJobs = await sampleOf(located, "waiting", waiting);
  const isServed = running > 0 || waitingJobs.some(({ functionId = "" }) => available.has(functionId));
  const jobs = hasOtherEngines ? waitingJobs : [...waitingJobs, ...delayedJobs];
  return {
    served: isServed || (waitingJobs.length > 0 ? false : undefined),
    absences: absencesAmong(engine, jobs, jobs.length < (waiting ?? 0) + (delayed ?? 0)),
  };
}
