import { MIB } from "../limits/limits.ts";

// What the `workflow::` functions tell of a run. Times are milliseconds since the Unix epoch.

export const RUN_STATUSES = ["running", "waiting", "paused", "done", "failed", "cancelled"] as const;
export type RunStatus = (typeof RUN_STATUSES)[number];

export function hasRunEnded(status: RunStatus): boolean {
  return status === "done" || status === "failed" || status === "cancelled";
}

/** `signal` is `waitFor`, and `state` is `waitUntil`. An `undo` has the name of the step that it undoes. */
export const STEP_KINDS = ["step", "transaction", "sleep", "signal", "state", "call", "child", "undo"] as const;
export type StepKind = (typeof STEP_KINDS)[number];

export const RUN_LIMITS = {
  /** A run's id, and its key. */
  idBytes: 512,
  /** An input, a result or a signal's data. */
  valueBytes: 2 * MIB,
  progressBytes: 4096,
  steps: 50_000,
  journalBytes: 64 * MIB,
  unreadSignals: 1000,
  unreadBytes: 16 * MIB,
} as const;

export interface RunAddress {
  workflow: string;
  id: string;
}

/** An error as a run keeps it. */
export interface RecordedError {
  name: string;
  message: string;
  code?: string | number;
  data?: unknown;
  stack?: string;
  cause?: RecordedError;
}

export interface FailedAttempt {
  at: number;
  name: string;
  message: string;
}

export interface RunSummary extends RunAddress {
  status: RunStatus;
  key?: string;
  created_at: number;
  updated_at: number;
  ended_at?: number;
  /** How many steps have ended. */
  steps: number;
  progress?: unknown;
  /** Why it failed or is paused. A list gives only the name, the code and the start of the message. */
  error?: RecordedError;
  /** It was cancelled, and has yet to end. */
  cancelling?: true;
}

/** A count reads a record for each run, so it stops here. One that is above this means "more than this". */
export const MOST_COUNTED_RUNS = 1000;

export interface WorkflowCounts {
  workflow: string;
  runs: Record<RunStatus, number>;
}

export function describeRunCount(count: number): string {
  return `${Math.min(count, MOST_COUNTED_RUNS).toLocaleString("en-US")}${count > MOST_COUNTED_RUNS ? "+" : ""}`;
}

/** What a wait is for, by its kind. */
export interface WaitTarget {
  /** Of `state`. */
  scope?: string;
  key?: string;
  /** Of `call`. */
  function_id?: string;
  queue?: string;
  job_id?: string;
  /** Of `child`. */
  workflow?: string;
  id?: string;
}

export interface Waiting extends WaitTarget {
  /** Beside the kinds of steps: `turn` behind a run with the same key, and `worker` for one that has the workflow. */
  kind: StepKind | "turn" | "worker";
  name: string;
  since: number;
  /** When a sleep ends, a wait times out, or a step that has failed is tried again. */
  until?: number;
  attempts?: number;
  errors?: FailedAttempt[];
}

export interface RunningStep {
  kind: StepKind;
  name: string;
  since: number;
}

export interface RunView<Input = unknown, Result = unknown> extends RunSummary {
  input: Input;
  result?: Result;
  parent?: RunAddress;
  /** Up to 100. */
  waiting_for: Waiting[];
  /** Up to 20 of the steps that have been running for more than a moment. */
  running: RunningStep[];
  /** Grows when the status or the progress changes. */
  revision: number;
}

/** What happened to the run as a whole. `received` is a signal's arrival. */
export type RunEvent = "start" | "received" | "cancel" | "pause" | "resume" | "restart" | "end";

/** Steps are listed as they ended. The last page also has those that have not. */
export interface HistoryEntry extends WaitTarget {
  kind: StepKind | RunEvent;
  /** Of a step or a signal. Any other event has its kind here. */
  name: string;
  /** Which of the steps with this name it is, from 1. */
  occurrence?: number;
  status: RunStatus | "timed_out" | "withdrawn";
  started_at: number;
  ended_at?: number;
  until?: number;
  attempts?: number;
  /** The latest ten failed attempts, before the one that gave `result` or `error`. */
  errors?: FailedAttempt[];
  /** Also the input of `start`, and the data of `received`. */
  result?: unknown;
  error?: RecordedError;
}
