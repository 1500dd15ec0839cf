import type { JobStatus, JsonText } from "@iii-ts/protocol";
import type { Filing, Inbox, InboxSwitches, KeyLimits } from "./jobs.ts";

/**
 * Where a job is. Only the head of a group is ever `ready`, so a claim never meets a job that cannot run.
 * A job with a `limitKey` waits `behind` even then, and is claimed in its key's turn.
 */
export type Stage = "behind" | "ready" | "delayed" | "running" | "dead" | "done";

export function statusOf(stage: Stage): JobStatus {
  return stage === "behind" || stage === "ready" ? "waiting" : stage;
}

/** The `functionId` of a job that has none. Every consumer takes such a job. */
export const NO_FUNCTION = "";

/** All that the rules need to know about a job. It is plain JSON, and small whatever the size of the job. */
export interface JobRow {
  /** Its place in enqueue order, unique in its inbox. A redrive may change it. */
  seq: number;
  id: string;
  stage: Stage;
  functionId: string;
  priority: number;
  group: string | undefined;
  /** Whether later jobs of its group wait for it. */
  holdsPlace: boolean;
  /** The `seq` of the job just ahead of it in its group. */
  follows: number | undefined;
  dedupKey: string | undefined;
  holdsKey: boolean;
  enqueuedAt: number;
  runAt: number | undefined;
  /** When a delay, a lease or a kept result ends. */
  dueAt: number | undefined;
  attempts: number;
  interruptions: number;
  /** Its place among the inbox's dead letters. */
  death: number | undefined;
  failedAt: number | undefined;
  /** Set while it runs. */
  lease: string | undefined;
  /** At least the length of its body and its result. */
  bytes: number;
  /** These two are only in a store that `hasIndex`. */
  limitKey?: string;
  filing?: Filing;
}

/** Whether a job waits for nothing but a consumer, or its key's turn. */
export function isFree({ stage, follows }: JobRow): boolean {
  return stage === "ready" || (stage === "behind" && follows === undefined);
}

export interface Notes {
  headers?: JsonText;
  error?: JsonText;
  progress?: JsonText;
  result?: JsonText;
}

/** The parts of a job that may be large. They are read only to be handed out. */
export interface Texts extends Notes {
  body: JsonText;
}

/** A queue or a subscription, with the count of its jobs in each status. It is plain JSON. */
export interface InboxRow extends InboxSwitches, Record<JobStatus, number> {
  address: Inbox;
  consumers: readonly { id: string; engine: string; expiresAt: number }[];
  /** When the last consumer left. */
  idleSince: number | undefined;
  /** The highest `seq` and the highest `death` that were given out. */
  lastSeq: number;
  deaths: number;
  /** The sum of its admissions. */
  admitted: number;
  /** Present while any key has a state. */
  keys?: KeySummary;
  /** For a store with no `leaseMs`: whether a worker may go on with a running job after the engine has gone. */
  mayOutlive?: boolean;
  /** For such a store, and never stored: the running jobs that the engine before left, which wait to be taken up. */
  left?: { jobs: number; until: number };
}

/** What an inbox keeps about all its keys. */
export interface KeySummary {
  count: number;
  /** How many jobs wait only for their key's turn, by function. */
  functions: [functionId: string, jobs: number][];
  lastTurn: number;
  /** Those of the latest claim. */
  limits: KeyLimits;
  /** Grows when the limits change or the clock goes back. A key that fell asleep in an earlier era is due. */
  era: number;
  /** No key wakes before this. */
  wakesAt: number;
  /** When a key last fell asleep until a time. */
  sleptAt: number;
}

/** How many deliveries began at one time, for as long as a rate limit counts them. */
export type Admission = [at: number, jobs: number];

/** No two jobs of an inbox have the same value of a key. */
export const KEYS = {
  seq: (row: JobRow): number => row.seq,
  id: (row: JobRow): string => row.id,
  follows: (row: JobRow): number | undefined => row.follows,
  heldKey: (row: JobRow): string | undefined => (row.holdsKey ? row.dedupKey : undefined),
};
export type KeyName = keyof typeof KEYS;

/** A stage orders its jobs by `seq`. `latestDeath` is `death` backwards. */
export type Order = Stage | "dueAt" | "death" | "latestDeath";

/** Where a job is in an order, if it is in it. Only positions in `dueAt` can be equal, or other than integers. */
export function positionIn(order: Order, row: JobRow): number | undefined {
  if (order === "dueAt" || order === "death") return row[order];
  if (order === "latestDeath") return row.death && -row.death;
  return row.stage === order ? row.seq : undefined;
}

/** Sorts ready jobs into the order in which they run. */
export function compareTurns(left: JobRow, right: JobRow): number {
  return right.priority - left.priority || left.seq - right.seq;
}
