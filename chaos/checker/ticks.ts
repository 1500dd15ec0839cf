import { type Evidence, type Violation, violation } from "./violation.ts";

/** Each tick is one job, and a schedule's next job starts only after the one before it has finished. */
export function* checkTicks({ history }: Evidence): Iterable<Violation> {
  const jobIds = new Map<string, string>();
  const unfinished = new Map<string | undefined, string>();
  for (const entry of history) {
    if (!("handler" in entry) || entry.handler !== "tick") continue;
    const { type, id, jobId, schedule } = entry;
    const ahead = unfinished.get(schedule);
    if (type === "succeeded") {
      if (ahead === id) unfinished.delete(schedule);
    } else if (!jobIds.has(id)) {
      if (ahead) yield violation("out-of-order", "a tick started before the one ahead finished", ahead, id);
      jobIds.set(id, jobId);
      unfinished.set(schedule, id);
    } else if (jobIds.get(id) !== jobId) yield violation("doubled", "a tick made two jobs", id);
  }
}
