import type { ErrorBody } from "../errors/errors.ts";

export type JobStatus = "waiting" | "delayed" | "running" | "dead" | "done";

/** A job as `get_job`, `await_job` and `list_jobs` give it. Times are milliseconds since the Unix epoch. */
export interface JobView<Data = unknown, Result = unknown> {
  message_id: string;
  queue: string;
  function_id: string;
  status: JobStatus;
  data: Data;
  failed_attempts: number;
  enqueued_at: number;
  /** While it is delayed or in backoff. */
  run_at?: number;
  /** When it became a dead letter. */
  failed_at?: number;
  priority?: number;
  dedup_key?: string;
  progress?: unknown;
  result?: Result;
  /** Of the latest failed attempt. A `done` job without a `result` says here why that could not be kept. */
  error?: ErrorBody;
}
