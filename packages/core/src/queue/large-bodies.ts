import { MIB } from "@iii-ts/protocol";
import type { NewJob } from "./adapter.ts";

/** A shorter body is always copied, since keeping track of its users would cost more than it saves. */
export const LARGE_BODY_LENGTH = 16 * 1024;

/** The bodies whose copies would waste so much that a store should keep one, though an older engine cannot read that. */
export function bodiesToShare(jobs: Iterable<NewJob>, copiesOf: (job: NewJob) => number): string[] {
  let counts: Map<string, number> | undefined;
  for (const job of jobs) {
    if (job.body.length < LARGE_BODY_LENGTH || "queue" in job.to) continue;
    counts ??= new Map();
    counts.set(job.body, (counts.get(job.body) ?? 0) + copiesOf(job));
  }
  return counts ? [...counts].filter(([body, count]) => (count - 1) * body.length >= MIB).map(([body]) => body) : [];
}
