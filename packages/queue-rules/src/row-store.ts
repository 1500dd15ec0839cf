import type { Inbox, NewJob } from "./jobs.ts";
import type { Admission, InboxRow, JobRow, KeyName, Notes, Order, Texts } from "./rows.ts";

/** A store that never gives a promise has the rules run without a pause, within its own call. */
export type Eventually<T> = T | Promise<T>;

/** Keeps rows, and decides nothing. The rules never change an object that they got from it or gave to it. */
export interface RowStore {
  /** For a store that engines share: how long a lease or a consumer lasts unless it is renewed. */
  readonly leaseMs?: number;
  /** How many jobs one transaction of a sweep or a bulk operation handles. Default: `CHUNK_JOBS`. */
  readonly chunkJobs?: number;
  /** Whether transactions take effect in the order of the calls. If not, each enqueue waits for those before it. */
  readonly keepsOrder?: boolean;
  /** Whether its tables have an `index`. That gives it limits by key, and history. */
  readonly hasIndex?: boolean;
  /**
   * Runs `work` as one atomic and durable step, and may run it again after a conflict. A full store may refuse
   * `add`, and should still allow `write`. Work that is told to `read` writes nothing. `enqueued` has the jobs of each
   * call that the work enqueues, for a store that keeps one copy of a body that many jobs carry.
   */
  transact<T>(access: Access, work: (tables: Tables) => Eventually<T>, enqueued?: EnqueueCalls): Promise<T>;
}

export type EnqueueCalls = readonly (readonly NewJob[])[];
export type Access = "read" | "write" | "add";

export interface Tables {
  /** Whether its calls take effect in their order, awaited or not. An enqueue then works on all its inboxes at once. */
  readonly isPipelined?: boolean;
  /** The subscriptions of a topic, or with no topic every inbox. */
  list(topic?: string): Eventually<Inbox[]>;
  /**
   * Nobody else may change this inbox, or create it, until the transaction ends: lock it, or check at the commit.
   * A transaction opens its inboxes in one fixed order, so locks cannot deadlock.
   */
  open(address: Inbox): Eventually<InboxTable>;
}

/** The positions above `after` and not above `upTo`, from the lowest. Both may be infinite. */
export interface Range {
  after: number;
  upTo: number;
  limit: number;
}

export type IndexEntry = [name: string, value: string];

/** The first `limit` entries from the name `from` and below `before`, by UTF-8 bytes or by UTF-16 units. */
export interface IndexRange {
  from: string;
  before: string;
  limit: number;
}

/** The rows of one inbox. All reads come before the one `write` or `clear`, so none has to see a change. */
export interface InboxTable {
  /** The store's clock. */
  readonly now: number;
  /** Absent until the first write. */
  readonly inbox: InboxRow | undefined;
  /** For a store that needs each `seq` to be unique among all inboxes: the highest in use. */
  readonly lastSeq?: number;
  /** The jobs that have one of these values of a key in `KEYS`, in any order. */
  find(key: KeyName, values: readonly (string | number)[]): Eventually<JobRow[]>;
  /** Jobs by their `positionIn` an order. */
  range(order: Order, range: Range): Eventually<JobRow[]>;
  /**
   * The first `limit` ready jobs by `compareTurns`, among those for `functions`, if given, and for `NO_FUNCTION`.
   * They may come in any order, and with later ones.
   */
  ready(functions: ReadonlySet<string> | undefined, limit: number): Eventually<JobRow[]>;
  /** Announces that call of `ready`, and a look for the first `dueAt`. A remote store can then read ahead. */
  expectClaim?(functions: ReadonlySet<string> | undefined, limit: number): void;
  /** The functions that have a ready job. With it, a missing worker is noticed behind a backlog of any length. */
  readyFunctions?(): Eventually<string[]>;
  /** In the order asked. It may stop after the job with which their length reaches `maxBytes`. */
  texts(rows: readonly JobRow[], maxBytes: number): Eventually<Texts[]>;
  /** The `seq` of the last job of each group, in the order asked. */
  tails(groups: readonly string[]): Eventually<(number | undefined)[]>;
  admissions(range: Range): Eventually<Admission[]>;
  /** Reads a sorted map of small texts, whose names are up to 1 KiB. Gives the entries of each range. */
  index?(ranges: readonly IndexRange[]): Eventually<IndexEntry[][]>;
  write(changes: Changes): Eventually<void>;
  /** Deletes all that the inbox holds, and replaces its row or deletes that too. It signals `revoked`. */
  clear(inbox: InboxRow | undefined): Eventually<void>;
}

/** `notes` replaces the texts that it names, and one that it names as `undefined` is deleted. */
export interface Update {
  before: JobRow;
  after: JobRow;
  notes?: Notes;
}

/** A job is in one list at most, but an added one may have the id of a deleted one. */
export interface Changes {
  inbox: InboxRow;
  deleted: JobRow[];
  updated: Update[];
  added: { row: JobRow; texts: Texts }[];
  /** In these three, a key appears once, and `undefined` deletes. */
  tails: Map<string, number | undefined>;
  admissions: [at: number, jobs: number | undefined][];
  index: [name: string, value: string | undefined][];
  /** What to call on the `StoreSignals` of every engine, this one too, once a transaction would see the changes. */
  signal: "ready" | "revoked" | undefined;
}
