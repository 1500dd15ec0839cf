import { type Placed, RATE_LIMIT, type Run } from "../history/entries.ts";
import { groupsOf, type Operation, type Operations, startsOf } from "./operations.ts";
import { LEEWAY_MS } from "./time.ts";
import { type Evidence, type Violation, violation } from "./violation.ts";

/** For each connection, the line of the latest call that was run on it. Its engine still had it by then. */
function lastSignsOfLife(operations: Operations): Map<string, number> {
  const lines = new Map<string, number>();
  for (const { line, runs } of operations.values()) for (const { connection } of runs) lines.set(connection, line);
  return lines;
}

/**
 * A run may go on after its slot was given back, if its lease or its connection was lost. So a run is known to have
 * held its slot only if it was not repeated, and its connection outlasted it.
 */
function* slotsOf(job: Operation, lastSigns: Map<string, number>): Iterable<[start: Placed<Run>, endLine: number]> {
  for (let attempt = 1; ; attempt++) {
    const [start, end, ...repeats] = job.runs.filter((run) => run.attempt === attempt);
    if (!start) return;
    if (!end || end.type === "started" || repeats.length > 0) continue;
    if ((lastSigns.get(start.connection) ?? 0) > end.line) yield [start, end.line];
  }
}

function* checkConcurrency({ operations }: Evidence): Iterable<Violation> {
  const lastSigns = lastSignsOfLife(operations);
  for (const [key, jobs] of groupsOf(operations, "limited")) {
    const slots = jobs.flatMap((job) => [...slotsOf(job, lastSigns)]).sort(([a], [b]) => a.line - b.line);
    for (const [index, [start, endLine]] of slots.entries()) {
      const [next] = slots[index + 1] ?? [];
      if (next && next.line < endLine) yield violation("over-limit", `${key} ran two jobs at once`, start.id, next.id);
    }
  }
}

/** A job's start counts at some time between its call and its handler. */
function* checkRate({ operations, isTimeTrue }: Evidence): Iterable<Violation> {
  for (const [key, jobs] of groupsOf(operations, "paced")) {
    for (const [index, { time }] of jobs.entries()) {
      const end = time + RATE_LIMIT.per_ms - LEEWAY_MS;
      const started = jobs.slice(index).filter((job) => (startsOf(job)[0]?.time ?? end) < end);
      if (started.length > RATE_LIMIT.max && isTimeTrue(time, end)) {
        yield violation("over-limit", `${key} started too many jobs`, ...started.map(({ id }) => id));
      }
    }
  }
}

export function* checkLimits(evidence: Evidence): Iterable<Violation> {
  yield* checkConcurrency(evidence);
  yield* checkRate(evidence);
}
