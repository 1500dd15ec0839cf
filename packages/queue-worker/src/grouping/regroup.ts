import { setTimeout as sleep } from "node:timers/promises";
import type { JobControl, JobStatus, Queue } from "@iii-ts/core";
import { MIB } from "@iii-ts/core/protocol";
import { groupOfAccepted } from "./group-names.ts";

const PAGE = { limit: 500, maxBytes: 4 * MIB };
const RUNNING_POLL_MS = 200;
/** The order in which a job passes through them while none is delivered, so that a pass misses none. */
const STATUSES: JobStatus[] = ["dead", "delayed", "waiting"];

interface Regrouping {
  control: JobControl;
  inbox: Queue;
  field: string;
  isShared: boolean;
  isWanted(): boolean;
}

/** Gives, a page at a time, the right group for each job that has another. */
async function* misplaced(work: Regrouping, status: JobStatus): AsyncGenerator<Map<string, string>> {
  let cursor: string | undefined;
  do {
    const page = await work.control.list(work.inbox, status, { ...PAGE, cursor });
    const groups = new Map<string, string>();
    for (const job of page.items) {
      const group = groupOfAccepted(job, work.field);
      if (group !== job.group) groups.set(job.id, group);
    }
    if (groups.size > 0) yield groups;
    cursor = page.cursor;
  } while (cursor !== undefined && work.isWanted());
}

/**
 * Moves a queue's backlog into the groups that `field` gives. The caller delivers nothing meanwhile, and enqueues
 * may go on. Each step can be repeated, so several engines may do this at once, or one again after a crash.
 */
export async function regroup(work: Regrouping): Promise<number> {
  let total = 0;
  while (work.isWanted()) {
    if (!(await misplaced(work, "running").next()).done) {
      await sleep(RUNNING_POLL_MS, undefined, { ref: false });
      continue;
    }
    const before = total;
    for (const status of STATUSES) {
      for await (const groups of misplaced(work, status)) {
        await work.control.regroup?.(work.inbox, groups);
        total += groups.size;
      }
    }
    // Another engine may have claimed a job during the pass.
    if (total === before || !work.isShared) break;
  }
  return total;
}
