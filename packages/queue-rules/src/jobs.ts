import type { JobStatus, JsonText } from "@iii-ts/protocol";

/** Queues and topics are separate name spaces. Names are up to 256 bytes of any Unicode except NUL. */
export type Queue = { queue: string };
export type Subscription = { topic: string; subscription: string };
/** Where jobs wait. It exists from its first job or consumer. */
export type Inbox = Queue | Subscription;

interface JobContent {
  /** Unique in its inbox; up to 200 bytes. */
  id: string;
  body: JsonText;
  /** The engine's own notes, such as trace context. */
  headers?: JsonText;
  /** Times are milliseconds since the Unix epoch. */
  enqueuedAt: number;
  /** Set on the jobs of a queue, and not on those of a subscription. */
  functionId?: string;
  /** Up to 200 bytes. One job of a group runs at a time, in enqueue order, whatever its priority or delay. */
  group?: string;
  /** Not delivered before this time. */
  runAt?: number;
  /** 0 (the default) to 255. Among jobs that are ready, higher runs first, then older. */
  priority?: number;
  /** Held in its inbox until the job is done, dead, cancelled or purged. */
  dedupKey?: string;
  /** Up to 200 bytes. Keys take turns, each within `KeyLimits`. Priority orders only the jobs of one key. */
  limitKey?: string;
}

export interface NewJob extends JobContent {
  /** An inbox gets the only copy. A bare topic gives a copy, with the same id, to each collecting subscription. */
  to: Inbox | { topic: string };
  /**
   * In place of a `dedupKey`, and stored as one. The job takes the key from its holder, which is removed unless it is
   * running. A job whose id the inbox holds takes nothing.
   */
  debounceKey?: string;
}

export interface Job extends JobContent {
  /** Failed attempts so far. */
  attempts: number;
  /** Runs that ended with an interrupted release or a lost engine. */
  interruptions: number;
}

/** How a finished job is found again, for as long as it is kept or dead. */
export interface Filing {
  /** When it finished. */
  at: number;
  /** Distinct, and each up to 256 bytes. */
  labels: readonly string[];
}

/** Sent only to an adapter that honours `history`, and stored in one step with the outcome. */
interface Remarks {
  /** Replaces the job's own. */
  headers?: JsonText;
  /** For a job that is kept or dead. A redrive removes it. */
  filing?: Filing;
}

/** A retried or released job stays at the head of its group. Only `retry` and `dead` add to `attempts`. */
export type Outcome =
  /** `keep` is sent only to an adapter with `control`. Without it, nothing of the job remains. */
  | ({ type: "done"; keep?: { result: JsonText; until: number } } & Remarks)
  | ({ type: "retry"; at: number; error: JsonText } & Remarks)
  /** With `blockGroup`, the rest of the group waits until this job is redriven, in place, or discarded. */
  | ({ type: "dead"; error: JsonText; blockGroup?: boolean } & Remarks)
  /** With `until`, which an interrupted release never has, the job is delayed to that time. */
  | { type: "release"; interrupted: boolean; until?: number };

/** Bounds on the deliveries that are unanswered at any moment. */
export interface Demand {
  jobs: number;
  /** On the length of their bodies. A soft bound: the job that reaches it is still delivered. */
  bytes: number;
  /**
   * When set, jobs for other functions are left alone and hold up nothing outside their own groups.
   * A set never changes: a change comes as a new one.
   */
  functions?: ReadonlySet<string>;
  /** Whether a job may go to a worker that would keep running it after this engine has gone. */
  mayOutlive?: boolean;
}

export interface RateLimit {
  max: number;
  perMs: number;
}

/** What each `limitKey` of an inbox may have, across all engines. */
export interface KeyLimits {
  concurrency?: number;
  rateLimit?: RateLimit;
}

/** What became of one job. */
export interface Receipt {
  id: string;
  isDuplicate: boolean;
}

/** `maxBytes` is a soft bound, as in `Demand`. A page has a `cursor` unless it is known to be the last. */
export interface PageRequest {
  cursor?: string;
  limit: number;
  maxBytes: number;
  /**
   * For a first page of waiting jobs. A store that indexes them by function then gives only those that are free to run
   * and are for other functions, with a cursor that says only that there are more. Any other store may ignore it.
   */
  exceptFunctions?: ReadonlySet<string>;
}

export interface Page<T> {
  items: T[];
  cursor?: string;
}

export interface DeadJob extends Job {
  error: JsonText;
  failedAt: number;
}

export interface InboxStats {
  /** For a subscription: whether it gets copies. */
  collecting: boolean;
  paused: boolean;
  /** Open consumers on all engines. */
  consumers: number;
  /** With no consumers: how long ago the last one closed or vanished, where that is known. */
  idleMs?: number;
  /** Includes jobs behind the head of a group. A count that the backend cannot give is absent. */
  waiting: number;
  delayed?: number;
  running?: number;
  dead: number;
  /** When the oldest waiting job was enqueued. It may overlook jobs behind the head of a group. */
  oldestAt?: number;
}

/** A job in backoff is `delayed`, with its next attempt in `runAt`. */
export interface StoredJob extends Job {
  status: JobStatus;
  /** Of the latest failed attempt. */
  error?: JsonText;
  failedAt?: number;
  progress?: JsonText;
  result?: JsonText;
  filing?: Filing;
}

/** One string per inbox, for use as a map key. */
export function inboxKey(inbox: Inbox): string {
  return "queue" in inbox ? inbox.queue : `${inbox.topic}\0${inbox.subscription}`;
}

/** The group of every copy in a `serial` subscription. */
export const SERIAL_GROUP = "*";

export interface InboxSwitches {
  collecting: boolean;
  serial: boolean;
  paused: boolean;
}

/** All that is kept about a job. Nothing in it depends on the time at which it is read. */
export interface MovedJob extends Job {
  /** A pending job waits for its `runAt`. One that was running is pending, with one more interruption. */
  status: "pending" | "dead" | "done";
  /** Whether a pending job holds its `dedupKey`. A redriven one does not. */
  holdsKey?: boolean;
  /** Whether the rest of a dead job's group waits for it. */
  blocksGroup?: boolean;
  error?: JsonText;
  failedAt?: number;
  progress?: JsonText;
  result?: JsonText;
  keptUntil?: number;
  filing?: Filing;
}
