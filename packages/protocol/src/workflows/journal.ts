import type { FailedAttempt, RecordedError, RunningStep, RunStatus, StepKind, WaitTarget } from "./run-view.ts";

// A run's journal, and how a worker that runs it talks to the engine. The entries are stored, so they are a format.

export interface StepId {
  kind: StepKind;
  name: string;
  occurrence: number;
}

/** The same for two kinds under one name, so that they meet as a mismatch. */
export function stepKeyOf({ kind, name, occurrence }: StepId): string {
  return `${kind === "undo" ? "u" : ""}${occurrence}:${name}`;
}

export interface Tries {
  started_at?: number;
  attempts?: number;
  errors?: FailedAttempt[];
}

export interface StepResult extends StepId, Tries, WaitTarget {
  type: "result";
  value?: unknown;
  error?: RecordedError;
  timed_out?: true;
  withdrawn?: true;
  /** For a wait that the worker ended: the entry that ended it, in whose place the result is replayed. */
  order?: number;
  /** The time of that entry. */
  came_at?: number;
  /** The code that ran the step gave it an `undo`. */
  undoable?: true;
}

/** A sleep, a wait for something else, or the time between two attempts. */
export interface StepWait extends StepId, Tries, WaitTarget {
  type: "wait";
  until?: number;
}

export type JournalEvent =
  | StepResult
  | StepWait
  /** The `until` of a wait has come. */
  | ({ type: "due" } & StepId)
  /** A value of the key that a step waits on. It is erased once the worker has judged it. */
  | ({ type: "change"; value?: unknown } & StepId)
  /** Written before an attempt, but only after a crash. */
  | ({ type: "began" } & StepId)
  | { type: "start"; input?: unknown }
  | { type: "signal"; name: string; data?: unknown }
  /** The signal at `order` does not fit its schema, so no wait gets it. */
  | { type: "refused"; name: string; order: number; error: RecordedError }
  | { type: "cancel" }
  /** No step starts after this, and the undos do. Without an error, the run was cancelled. */
  | { type: "unwind"; error?: RecordedError }
  | { type: "pause"; error: RecordedError }
  | { type: "resume" }
  /** Only the results before `cut` still count. */
  | { type: "restart"; cut: number }
  | { type: "end"; status: RunStatus; value?: unknown; error?: RecordedError };

export type JournalEntry<Event = JournalEvent> = Event & { seq: number; at: number };

/** The entries from some position up to `next`, in order. Erased ones leave gaps. */
export interface JournalPage {
  entries: JournalEntry[];
  next: number;
}

/** The payload of the job that has a worker continue a run. */
export interface ActivationJob {
  id: string;
  /** Names the journal. `continueWith` starts another. */
  uid: string;
  job: string;
}

export interface Claim extends JournalPage {
  length: number;
  bytes: number;
  /** How many workers in a row have vanished with the run, before any step ended. */
  crashes: number;
}

export type StepRecord =
  | StepResult
  | (StepWait & { wait_ms?: number; job?: unknown; input?: unknown })
  | ({ type: "failure"; error: RecordedError; max_retries?: number; backoff_ms?: number } & StepId & Tries)
  /** With `awaited`, a child is cancelled and the wait for it stays. */
  | ({ type: "withdraw"; awaited?: boolean } & StepId)
  | Extract<JournalEvent, { type: "began" | "refused" | "unwind" }>;

/** How a worker lets go of a run. The engine refuses one that an entry which the worker has not seen may outdate. */
export type Release =
  | { type: "suspend" }
  /** The run goes on at once, in a new job. */
  | { type: "yield" }
  /** `in_doubt` counts as a crash: a step has had an effect that is not recorded. */
  | { type: "pause"; error: RecordedError; code?: string; in_doubt?: boolean }
  | { type: "continue"; input?: unknown; unread: number[] }
  | Extract<JournalEvent, { type: "end" }>;

export interface Commit {
  records: StepRecord[];
  /** The changes that have been judged. */
  discard?: number[];
  progress?: unknown;
  running?: RunningStep[];
  /** As `workflow::transaction` takes it. */
  transaction?: unknown;
  release?: Release;
}

export interface Committed extends JournalPage {
  /** Where `entries` start. What lies before was written by others. */
  from: number;
  bytes: number;
  released?: true;
  /** The engine is shutting down. */
  draining?: true;
}

/** The function that a workflow's worker continues its runs with. */
export function activationIdOf(workflow: string): string {
  return `${workflow}::activation`;
}
