import type { JobStatus, JsonText } from "@iii-ts/protocol";
import type { Allowance } from "../flow/byte-budget.ts";
import type { Guarantees } from "../guarantees.ts";
import type { TakeSnapshot } from "../snapshot.ts";
import type { Transfer } from "./transfer.ts";

/** Queues and topics are separate name spaces. Names are up to 256 bytes of any Unicode except NUL. */
export type Queue = { queue: string };
export type Subscription = { topic: string; subscription: string };
/** Where jobs wait. It exists from its first job or consumer. */
export type Inbox = Queue | Subscription;

/** What an adapter may go without. The engine sends it only to adapters that list it in `honours`. */
export type QueueFeature =
  /** `NewJob.group`, `SubscribeOptions.serial`. */
  | "group"
  /** `blockGroup` in a dead outcome. */
  | "blockGroup"
  | "runAt"
  | "priority"
  | "dedupKey"
  /** `SubscribeOptions.rateLimit`. */
  | "rateLimit"
  /** The retry outcome. Without it, the engine holds a job through its backoff. */
  | "retry"
  /** `Demand.functions`. Without it, a job for an absent function holds a slot. */
  | "routing";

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
}

export interface NewJob extends JobContent {
  /** An inbox gets the only copy. A bare topic gives a copy, with the same id, to each collecting subscription. */
  to: Inbox | { topic: string };
}

export interface Job extends JobContent {
  /** Failed attempts so far. */
  attempts: number;
  /** Runs that ended with an interrupted release or a lost engine. */
  interruptions: number;
}

/** A retried or released job stays at the head of its group. Only `retry` and `dead` add to `attempts`. */
export type Outcome =
  /** `keep` is sent only to an adapter with `control`. Without it, nothing of the job remains. */
  | { type: "done"; keep?: { result: JsonText; until: number } }
  | { type: "retry"; at: number; error: JsonText }
  /** With `blockGroup`, the rest of the group waits until this job is redriven, in place, or discarded. */
  | { type: "dead"; error: JsonText; blockGroup?: boolean }
  | { type: "release"; interrupted: boolean };

export interface Lease {
  /** Sets the one listener for the moment the outcome is known not to count: the job was cancelled or taken over. */
  onLost(listener: () => void): void;
}

/** Never rejects. The job is this engine's until the promise settles, however long that takes. */
export type Deliver = (job: Job, lease: Lease) => Promise<Outcome>;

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
}

export interface Consumer {
  /** Replaces the demand, which starts at nothing. */
  want(demand: Demand): void;
  /** Delivers no more, and resolves once every delivery is answered and stored. The inbox keeps collecting. */
  close(): Promise<void>;
}

export interface RateLimit {
  max: number;
  perMs: number;
}

export interface SubscribeOptions {
  /** From now on, a topic's copies for this subscription form one group. */
  serial?: boolean;
  /** No span of `perMs` sees more than `max` deliveries, across all engines. */
  rateLimit?: RateLimit;
  /**
   * An adapter that calls this before `subscribe` resolves shares the engine's budget of bytes. It takes room before
   * it fetches payloads, and gives it back once it has called `deliver`. Any other gets a smaller `Demand.bytes`.
   */
  joinBudget?(terms: BudgetTerms): Allowance;
}

export interface BudgetTerms {
  /** The allowance has room again, after a `take` that gave nothing. */
  onTurn(): void;
  /** Whether the adapter holds payloads in this process, ahead of their delivery or until their outcome. */
  keepsBodies: boolean;
}

/** Each job's id, or that of the job that holds its dedup key. `receipts` makes one. */
export type Receipts = string[] & {
  /** The positions of the jobs that were not stored. It may leave out those that got another job's id. */
  readonly duplicates?: ReadonlySet<number>;
};

/** What became of one job. */
export interface Receipt {
  id: string;
  isDuplicate: boolean;
}

export function receipts(all: readonly Receipt[]): Receipts {
  const ids = all.map(({ id }) => id);
  if (!all.some(({ isDuplicate }) => isDuplicate)) return ids;
  const positions = all.flatMap(({ isDuplicate }, position) => (isDuplicate ? position : []));
  return Object.defineProperty(ids, "duplicates", { value: new Set(positions) });
}

/** What became of `job`, which was enqueued at this position. */
export function receiptOf(job: NewJob, given: Receipts, position: number): Receipt {
  const id = given[position] ?? job.id;
  return { id, isDuplicate: id !== job.id || given.duplicates?.has(position) === true };
}

/**
 * Delivers each job at least once. Consumers of one inbox compete.
 * A failing backend rejects within a deadline, with `notApplied` or `outcomeUnknown`; consumers resume unaided.
 */
export interface QueueAdapter {
  /** Tells it from a `QueueTransport`, where the parameters of its methods do not. */
  readonly shape?: "adapter";
  readonly guarantees?: Guarantees;
  readonly honours?: ReadonlySet<QueueFeature>;
  /** Bounds that the engine enforces for this backend, when they are below its own. */
  readonly limits?: { bodyBytes?: number; attemptMs?: number };
  /**
   * Resolves once the jobs are as durable as `guarantees` says. Each inbox gets them in the order of the calls,
   * awaited or not, then of the array.
   */
  enqueue(jobs: readonly NewJob[]): Promise<Receipts>;
  /** Resolves once the inbox is durably collecting. */
  subscribe(inbox: Inbox, deliver: Deliver, options?: SubscribeOptions): Promise<Consumer>;
  /** Stops collecting, unless another engine has a consumer on it. Keeps the backlog and the dead letters. */
  unsubscribe(subscription: Subscription): Promise<void>;
  /** Releases connections and timers without waiting for deliveries. Deletes nothing. */
  destroy(): Promise<void>;
  /** Without it, the engine sends no dead outcome: it enqueues the job to a twin queue, then answers done. */
  readonly deadLetters?: DeadLetters;
  readonly inspect?: Inspect;
  readonly control?: JobControl;
  /** Without it, the engine keeps what it knows about the queues in its state store. */
  readonly records?: Records;
  /** For `iii migrate`. On an outbox, it lets its state adapter be migrated. */
  readonly transfer?: Transfer;
  /** For `iii backup`. */
  readonly snapshot?: TakeSnapshot;
}

/** A few small texts by name, as durable and as shared as the jobs. Names are up to 512 bytes, without NUL. */
export interface Records {
  /** Those whose names start with `prefix`. Engines that share a backend poll it, and it may lag behind their puts. */
  list(prefix: string): Promise<Map<string, JsonText>>;
  /** `undefined` deletes. The last put wins. */
  put(name: string, value: JsonText | undefined): Promise<void>;
}

export type FullQueueAdapter = QueueAdapter &
  Required<Pick<QueueAdapter, "honours" | "deadLetters" | "inspect" | "control">>;

/** `maxBytes` is a soft bound, as in `Demand`. A page has a `cursor` unless it is known to be the last. */
export interface PageRequest {
  cursor?: string;
  limit: number;
  maxBytes: number;
}

export interface Page<T> {
  items: T[];
  cursor?: string;
}

export interface DeadJob extends Job {
  error: JsonText;
  failedAt: number;
}

export interface DeadLetters {
  /** Newest first. */
  list(inbox: Inbox, page: PageRequest): Promise<Page<DeadJob>>;
  /** Puts jobs at the back, oldest death first, with their ids and with both counts at zero. Gives how many. */
  redrive(inbox: Inbox, ids: readonly string[] | "all"): Promise<number>;
  discard(inbox: Inbox, ids: readonly string[] | "all"): Promise<number>;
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

export interface Inspect {
  /** Those of all engines. Cheap, because engines that share a backend poll it. */
  inboxes(): Promise<Inbox[]>;
  /** From counters, never from a scan. `undefined` for an unknown inbox, which this does not create. */
  stats(inbox: Inbox): Promise<InboxStats | undefined>;
  /** Drops an inbox with all its jobs. */
  remove(inbox: Inbox): Promise<void>;
  /** In one atomic step, drops a queue unless it has a job of any status, a consumer or a pause. */
  removeIfUnused?(queue: Queue): Promise<void>;
  /** Tells when the backend is reachable again, perhaps without some inboxes. The function returned stops that. */
  onReconnect?(listener: () => void): () => void;
}

/** A job in backoff is `delayed`, with its next attempt in `runAt`. */
export interface StoredJob extends Job {
  status: JobStatus;
  /** Of the latest failed attempt. */
  error?: JsonText;
  failedAt?: number;
  progress?: JsonText;
  result?: JsonText;
}

/** An adapter with this part also skips an enqueued job whose id its inbox still holds, whoever has its dedup key. */
export interface JobControl {
  /** A kept result that has expired is gone at once. */
  get(inbox: Inbox, id: string): Promise<StoredJob | undefined>;
  /** A job whose status does not change meanwhile appears on exactly one page. */
  list(inbox: Inbox, status: JobStatus, page: PageRequest): Promise<Page<StoredJob>>;
  /** Calls `listener` soon after an attempt ends or the job goes, on any engine, and maybe at other times. */
  watch(inbox: Inbox, id: string, listener: () => void): () => void;
  /** Removes a waiting, delayed or running job; a running one loses its lease. Tells whether there was one. */
  cancel(inbox: Inbox, id: string): Promise<boolean>;
  /** Removes the waiting and delayed jobs. Gives how many. */
  purge(inbox: Inbox): Promise<number>;
  /** Tells whether the job is running; otherwise nothing is stored. */
  setProgress(inbox: Inbox, id: string, progress: JsonText): Promise<boolean>;
  /** Durable, and for all engines. A paused inbox collects, and delivers nothing. */
  setPaused(inbox: Inbox, paused: boolean): Promise<void>;
  /**
   * Moves jobs to other groups, given by id, each to its place in enqueue order but behind a head that is running
   * or dead. A dead job that blocked its old group blocks the new one, unless that has such a head.
   * Running and done jobs are left alone.
   */
  regroup?(inbox: Inbox, groups: ReadonlyMap<string, string>): Promise<void>;
}

/** One string per inbox, for use as a map key. */
export function inboxKey(inbox: Inbox): string {
  return "queue" in inbox ? inbox.queue : `${inbox.topic}\0${inbox.subscription}`;
}

/** The group of every copy in a `serial` subscription. */
export const SERIAL_GROUP = "*";

/** An adapter that cannot decode its own record of a job gives it these, and the engine makes it a dead letter. */
export const UNREADABLE_HEADERS: JsonText = "null";
