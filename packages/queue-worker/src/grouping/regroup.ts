import { setTimeout as sleep } from "node:timers/promises";
import type { JobControl, JobStatus, Queue, StoredJob } from "@iii-ts/core";
import { MIB } from "@iii-ts/core/protocol";
import { groupOfAccepted } from "./group-names.ts";

const PAGE = { limit: 500, maxBytes: 4 * MIB };
const RUNNING_POLL_MS = 200;
/** The order in which a job passes through them while none is delivered, so that a pass misses none. */
const STATUSES: JobStatus[] = ["dead", "delayed", "waiting"];

export interface BacklogPass {
  control: JobControl;
  inbox: Queue;
  isShared: boolean;
  isWanted(): boolean;
}

/** Gives, a page at a time, the right group or key for each job that has another. */
export async function* misplaced<Name extends string | undefined>(
  work: BacklogPass,
  status: JobStatus,
  part: "group" | "limitKey",
  nameOf: (job: StoredJob) => Name,
): AsyncGenerator<Map<string, Name>> {
  let cursor: string | undefined;
  do {
    const page = await work.control.list(work.inbox, status, { ...PAGE, cursor });
    const names = new Map<string, Name>();
    for (const job of page.items) {
      const name = nameOf(job);
      if (name !== job[part]) names.set(job.id, name);
    }
    if (names.size > 0) yield names;
    cursor = page.cursor;
  } while (cursor !== undefined && work.isWanted());
}

/**
 * Moves a queue's backlog into the groups that `field` gives. The caller delivers nothing meanwhile, and enqueues
 * may go on. Each step can be repeated, so several engines may do this at once, or one again after a crash.
 */
export async function regroup(work: BacklogPass, field: string): Promise<number> {
  const inWrongGroups = (status: JobStatus) => misplaced(work, status, "group", (job) => groupOfAccepted(job, field));
  let total = 0;
  while (work.isWanted()) {
    if (!(await inWrongGroups("running").next()).done) {
      await sleep(RUNNING_POLL_MS, undefined, { ref: false });
      continue;
    }
    const before = total;
    for (const status of STATUSES) {
      for await (const groups of inWrongGroups(status)) {
        await work.control.regroup?.(work.inbox, groups);
        total += groups.size;
      }
    }
    // Another engine may have claimed a job during the pass.
    if (total === before || !work.isShared) break;
  }
  return total;
}
