import type { JobStatus, JsonText } from "@iii-ts/protocol";
import type {
  DeadJob,
  Demand,
  Inbox,
  InboxStats,
  Job,
  KeyLimits,
  NewJob,
  Outcome,
  Page,
  PageRequest,
  Queue,
  RateLimit,
  Receipt,
  StoredJob,
  Subscription,
  TakeUp,
} from "@iii-ts/queue-rules";
import type { Allowance } from "../flow/byte-budget.ts";
import type { Guarantees } from "../storage/guarantees.ts";
import type { TakeSnapshot } from "../storage/snapshot.ts";
import type { Intake } from "./intake.ts";
import type { Transfer } from "./transfer.ts";

export {
  type DeadJob,
  type Demand,
  type Inbox,
  type InboxStats,
  inboxKey,
  type Job,
  type NewJob,
  type Outcome,
  type Page,
  type PageRequest,
  type Queue,
  type RateLimit,
  type Receipt,
  SERIAL_GROUP,
  type StoredJob,
  type Subscription,
  type TakeUp,
} from "@iii-ts/queue-rules";

/** What an adapter may go without. The engine sends it only to adapters that list it in `honours`. */
export type QueueFeature =
  /** `NewJob.group`, `SubscribeOptions.serial`. */
  | "group"
  /** `blockGroup` in a dead outcome. */
  | "blockGroup"
  | "runAt"
  | "priority"
  | "dedupKey"
  /** `NewJob.debounceKey`. */
  | "debounce"
  /** `until` in a release. Without it, the engine holds a job through its snooze. */
  | "snooze"
  /** `SubscribeOptions.rateLimit`. */
  | "rateLimit"
  /** `NewJob.limitKey`, `SubscribeOptions.perKey`, `JobControl.rekey`. */
  | "perKey"
  /** `headers` and `filing` in an outcome, `JobControl.search`. */
  | "history"
  /** The retry outcome. Without it, the engine holds a job through its backoff. */
  | "retry"
  /** `Demand.functions`. Without it, a job for an absent function holds a slot. */
  | "routing";

export interface Lease {
  /** Sets the one listener for the moment the outcome is known not to count: the job was cancelled or taken over. */
  onLost(listener: () => void): void;
  /** From a consumer with `resumption`, as is `leave`. It names this run of the job on every engine. */
  readonly token?: string;
  /** Makes the outcome not count. The job stays running in the store, for longer than the grace, to be taken up. */
  leave?(): void;
  /** What `takeUp` was given, if that led to this delivery. Its handler is running already. */
  readonly takenUp?: TakeUp;
}

/** Never rejects. The job is this engine's until the promise settles, however long that takes. */
export type Deliver = (job: Job, lease: Lease) => Promise<Outcome>;

export interface Consumer {
  /** Replaces the demand, which starts at nothing. */
  want(demand: Demand): void;
  /** Delivers no more, and resolves once every delivery is answered and stored. The inbox keeps collecting. */
  close(): Promise<void>;
  /** Without it, a handler ends with its connection, and its job starts again. */
  readonly resumption?: Resumption;
}

/** Lets a handler go on while its worker moves from one engine to the next. */
export interface Resumption {
  /**
   * Delivers a run under a new lease, whatever the demand, and ahead of jobs that have not been claimed yet.
   * Tells whether the run could still be had. `bytes` is the length of its body.
   */
  takeUp(run: TakeUp, bytes: number): Promise<boolean>;
  /** Resolves once the outcomes that have been given so far are stored. */
  whenStored(): Promise<void>;
}

export interface SubscribeOptions {
  /** From now on, a topic's copies for this subscription form one group. */
  serial?: boolean;
  /** No span of `perMs` sees more than `max` deliveries, across all engines. */
  rateLimit?: RateLimit;
  perKey?: KeyLimits;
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
  /**
   * Set if its consumers have `resumption`. After an engine has stopped or died, nobody else gets its running jobs
   * for at least this long.
   */
  readonly graceMs?: number;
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
  readonly intake?: Intake;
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

export interface DeadLetters {
  /** Newest first. */
  list(inbox: Inbox, page: PageRequest): Promise<Page<DeadJob>>;
  /** Puts jobs at the back, oldest death first, with their ids and with both counts at zero. Gives how many. */
  redrive(inbox: Inbox, ids: readonly string[] | "all"): Promise<number>;
  discard(inbox: Inbox, ids: readonly string[] | "all"): Promise<number>;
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
  /** A number that tells the jobs that the inbox holds now from those that are enqueued or redriven later. */
  mark?(inbox: Inbox): Promise<number>;
  /** Removes the waiting and delayed jobs, or with `upTo` only those that were there at that `mark`. Gives how many. */
  purge(inbox: Inbox, upTo?: number): Promise<number>;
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
  /** Gives jobs another `limitKey`, or none, by id. A running job counts against its new key at once. */
  rekey?(inbox: Inbox, keys: ReadonlyMap<string, string | undefined>): Promise<void>;
  /** The jobs filed under all of `labels`, latest first. A page covers `limit` jobs of the first, and may be empty. */
  search?(inbox: Inbox, labels: readonly string[], page: PageRequest): Promise<Page<StoredJob>>;
  /** Gives one function's waiting and delayed jobs to another, each in its place. Tells how many. */
  reassign?(queue: Queue, from: string, to: string): Promise<number>;
}

/** An adapter that cannot decode its own record of a job gives it these, and the engine makes it a dead letter. */
export const UNREADABLE_HEADERS: JsonText = "null";
