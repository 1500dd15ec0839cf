import {
  acknowledgementOf,
  finishOf,
  groupsOf,
  isRefused,
  type Operation,
  precedes,
  startsBehind,
} from "./operations.ts";
import { LEEWAY_MS } from "./time.ts";
import { type Evidence, type Violation, violation } from "./violation.ts";

/** Whether `job` still held its key when `other` had been stored. */
function outlasts(job: Operation, other: Operation): boolean {
  return (finishOf(job, "unique")?.line ?? 0) > (acknowledgementOf(other)?.line ?? Infinity);
}

/** One job at a time holds a `dedup_key`. A duplicate never runs, and gets the receipt of a job that does. */
export function* checkDedup({ operations }: Evidence): Iterable<Violation> {
  for (const [key, jobs] of groupsOf(operations, "unique")) {
    const stored = jobs.filter(({ runs }) => runs.length > 0);
    for (const job of jobs) {
      const reply = acknowledgementOf(job);
      if (!reply?.duplicate) continue;
      if (stored.includes(job)) yield violation("doubled", "a duplicate ran", job.id);
      if (!stored.some(({ runs }) => runs[0]?.jobId === reply.receipt)) {
        yield violation("lost", "a job was dropped as the duplicate of one that never ran", job.id);
      }
    }
    for (const [index, first] of stored.entries()) {
      const second = stored.slice(index + 1).find((other) => outlasts(first, other) && outlasts(other, first));
      if (second) yield violation("doubled", `two jobs held ${key} at once`, first.id, second.id);
    }
  }
}

/** The latest job of a key runs, one that was replaced before it was due does not, and none follows a later one. */
export function* checkDebounce({ operations, isTimeTrue }: Evidence): Iterable<Violation> {
  for (const [key, jobs] of groupsOf(operations, "debounced")) {
    const acknowledged = jobs.filter(acknowledgementOf);
    const mayBeLatest = jobs.filter((job) => !isRefused(job) && !acknowledged.some((next) => precedes(job, next)));
    if (acknowledged.length > 0 && !mayBeLatest.some((job) => finishOf(job, "debounced"))) {
      yield violation("lost", `the latest job of ${key} never finished`, ...mayBeLatest.map(({ id }) => id));
    }
    for (const job of jobs.filter(({ runs }) => runs.length > 0)) {
      const later = acknowledged.find((each) => precedes(job, each) && startsBehind(job.runs, each.runs));
      if (later) yield violation("out-of-order", "a debounced job ran behind a later one", job.id, later.id);
      const due = job.time + (job.waitMs ?? 0) - LEEWAY_MS;
      const next = acknowledged.find((each) => precedes(job, each) && (acknowledgementOf(each)?.time ?? due) < due);
      if (next && isTimeTrue(job.time, due)) yield violation("not-withdrawn", "a replaced job ran", job.id, next.id);
    }
  }
}
