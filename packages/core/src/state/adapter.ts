import type { Change, JsonText, UpdateOp, UpdateOptions, UpdateResult } from "@iii-ts/protocol";
import type { FullQueueAdapter, NewJob } from "../queue/adapter.ts";
import type { Guarantees } from "../storage/guarantees.ts";
import type { Messages } from "../storage/messages.ts";
import type { TakeSnapshot } from "../storage/snapshot.ts";

/**
 * JSON text under a scope and a key. A write resolves only once it is as durable as `guarantees` says.
 * A failing backend rejects within a deadline, with `notApplied` or `outcomeUnknown`.
 */
export interface StateAdapter {
  readonly guarantees?: Guarantees;
  get(scope: string, key: string): Promise<JsonText | undefined>;
  set(scope: string, key: string, value: JsonText): Promise<Change>;
  delete(scope: string, key: string): Promise<Change>;
  /** Atomic. `applyUpdateOps` computes the result, so an adapter only has to lock or compare. */
  update(scope: string, key: string, ops: readonly UpdateOp[], options: UpdateOptions): Promise<UpdateResult>;
  /** In UTF-8 key order (`compareKeys`). The caller may stop early. */
  list(scope: string, prefix: string): AsyncIterable<{ key: string; value: JsonText }>;
  /** The scopes that hold a key, in any order. */
  listGroups(): Promise<string[]>;
  /** Releases connections and timers. Deletes nothing. */
  destroy(): Promise<void>;
  /** When present, the engine reads and writes values through this alone. A wrapper of the methods above loses it. */
  readonly transactional?: Transactional;
  /** For `iii backup`. It covers the outbox. */
  readonly snapshot?: TakeSnapshot;
  /** Lets calls cross between the engines that share the store. */
  readonly messages?: Messages;
}

export interface Key {
  scope: string;
  key: string;
}

/** Made by the engine and never used twice. A store keeps it beside the value and only tests it for equality. */
export type Version = string;

export interface Entry {
  value: JsonText;
  version: Version;
  /** Milliseconds since the Unix epoch. A store never hides or removes an expired entry: the engine does. */
  expiresAt?: number;
}

/** All or nothing. A key appears at most once in `writes`. */
export interface Commit {
  /** `null` means that the key must be missing. */
  checks: readonly (Key & { version: Version | null })[];
  /** No `entry` deletes the key. */
  writes: readonly (Key & { entry?: Entry })[];
  /** Added to the outbox in this order. Each goes to one inbox, and has no `dedupKey`. */
  jobs: readonly NewJob[];
}

export interface ScanRequest {
  prefix: string;
  /** Exclusive. */
  after?: string;
  limit: number;
  maxBytes: number;
}

/**
 * Versions, lifetimes, and jobs that commit with a write. `maxBytes` is a soft bound on the length of the values
 * returned: a store stops after the entry that reaches it. `now` is the store's clock, which decides expiry.
 */
export interface Transactional {
  /** One consistent snapshot, in the order asked. It is shorter than `keys` only because of `maxBytes`. */
  read(keys: readonly Key[], maxBytes: number): Promise<{ now: number; entries: (Entry | undefined)[] }>;
  /** In UTF-8 key order, at a cost that does not grow with the scope. `more` is false only at the end. */
  scan(
    scope: string,
    request: ScanRequest,
  ): Promise<{ now: number; entries: (Entry & { key: string })[]; more: boolean }>;
  /** The entries with a lifetime that end first, soonest first, whether or not they have ended. */
  expiring(limit: number): Promise<{ now: number; entries: (Key & { expiresAt: number })[] }>;
  /**
   * Applies the commits in order, under one sync, and tells for each whether its checks held.
   * Each applies at most once, even if a driver resends it. A store that must refuse one, as a full one does where
   * `addsData`, rejects the batch with `notApplied`. The engine then sends each commit on its own.
   */
  commit(batch: readonly Commit[]): Promise<boolean[]>;
  /**
   * A queue in the same store, apart from any other queue adapter's data. The adapter's `destroy` closes it.
   * `withOutbox`, in `@iii-ts/adapter-kit`, builds one on the four methods above.
   */
  readonly outbox: FullQueueAdapter;
}
