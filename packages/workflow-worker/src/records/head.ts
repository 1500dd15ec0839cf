import { randomBytes } from "node:crypto";
import { EngineError, type JsonText, type TraceContext } from "@iii-ts/core";
import type { RecordedError, RunAddress, RunningStep, RunStatus } from "@iii-ts/core/protocol";

/** One opening of one step's wait. */
export interface WaitAddress extends RunAddress {
  uid: string;
  step: string;
  seq: number;
}

/** The record that every change to a run reads and rewrites. Its size does not grow with the run. */
export interface Head {
  /** Names the journal. */
  uid: string;
  status: RunStatus;
  revision: number;
  createdAt: number;
  updatedAt: number;
  /** The position of the next entry. */
  length: number;
  bytes: number;
  steps: number;
  waits: number;
  /** The count and the bytes of the signals that no wait has taken. */
  unread?: [count: number, bytes: number];
  /** The latest entry that the run's worker did not write itself. */
  news: number;
  /** The entry that cancelled it. */
  cancel?: number;
  /** The job that has a worker continue it, until that worker lets go. Any other is stale. */
  job?: string;
  /** The fence: only commits under this token count. */
  owner?: string;
  /** The number of the owner's latest commit, so that one which is sent again applies once. */
  commit?: number;
  crashes?: number;
  key?: string;
  /** Its place among the runs with its key. */
  ticket?: number;
  isQueued?: boolean;
  parent?: WaitAddress;
  trace?: TraceContext;
  progress?: JsonText;
  running?: RunningStep[];
  /** Abridged. The whole error is in the entry `outcome`. */
  error?: RecordedError;
  /** The entry that paused or ended it. */
  outcome?: number;
  /** A digest of the workflow function under which it paused. */
  code?: string;
}

const RANDOM_PART = randomBytes(6).toString("base64url");
let made = 0;

/** Starts with the time, which keeps new journals at the end of a store's index. */
export function newUid(): string {
  return Date.now().toString(36) + RANDOM_PART + (made++).toString(36);
}

export function describeRun({ workflow, id }: RunAddress): string {
  return `run ${JSON.stringify(id)} of ${JSON.stringify(workflow)}`;
}

export function runNotFound(address: RunAddress): EngineError {
  return new EngineError(
    "RUN_NOT_FOUND",
    `There is no ${describeRun(address)}. It was never started, or it ended longer ago than the retention.`,
  );
}
