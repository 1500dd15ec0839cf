import type { ErrorBody } from "../errors/errors.ts";

export type JobStatus = "waiting" | "delayed" | "running" | "dead" | "done";

/** One attempt of a job, as a queue with `history` records it. */
export interface AttemptView {
  /** From 1, and again from 1 after a redrive. */
  attempt: number;
  started_at: number;
  ended_at: number;
  /** Absent if it succeeded. */
  error?: Pick<ErrorBody, "code" | "message">;
}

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
  tags?: string[];
  /** On a queue with `history`: when it became done or dead, and the attempts that have ended, oldest first. */
  finished_at?: number;
  attempts?: AttemptView[];
  progress?: unknown;
  result?: Result;
  /** Of the latest failed attempt. A `done` job without a `result` says here why that could not be kept. */
  error?: ErrorBody;
}
