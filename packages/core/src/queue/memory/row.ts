import type { JobStatus, JsonText } from "@iii-ts/protocol";
import type { Job, StoredJob } from "../adapter.ts";

/** A job and what has happened to it. `JobTable` indexes it by these fields, so only the table changes them. */
export interface Row {
  job: Job;
  status: JobStatus;
  /** Its place in enqueue order. */
  sequence: number;
  /** Its place among the jobs of its status: `sequence`, except that the latest death comes first. */
  listedAt: number;
  /** When a delay or a kept result ends. */
  dueAt?: number;
  /** Set while it runs. */
  lease?: string;
  notes: { error?: JsonText; failedAt?: number; progress?: JsonText; result?: JsonText };
}

export function toStoredJob({ job, status, notes }: Row): StoredJob {
  return { ...job, ...notes, status };
}
