import type { JobStatus } from "@iii-ts/core";
import { keyOfAccepted } from "./group-names.ts";
import { type BacklogPass, misplaced } from "./regroup.ts";

/** The order in which a job passes through them while none is delivered, so that a pass misses none. */
const STATUSES: JobStatus[] = ["running", "dead", "delayed", "waiting"];

/** Gives a queue's backlog the keys that `field` names, or none. As with `regroup`, each step can be repeated. */
export async function rekey(work: BacklogPass, field: string | undefined): Promise<number> {
  let total = 0;
  while (work.isWanted()) {
    const before = total;
    for (const status of STATUSES) {
      for await (const keys of misplaced(work, status, "limitKey", (job) => field && keyOfAccepted(job, field))) {
        await work.control.rekey?.(work.inbox, keys);
        total += keys.size;
      }
    }
    // Another engine may have claimed a job during the pass.
    if (total === before || !work.isShared) break;
  }
  return total;
}
