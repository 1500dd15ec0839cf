import type { JsonText } from "@iii-ts/protocol";
import type { Peer } from "../engine/peer.ts";
import type { NewJob } from "../queue/adapter.ts";
import type { Entry, Key } from "./adapter.ts";

/** The store as one mutation sees it: after the mutations before it, and without expired entries. */
export interface Draft {
  /** The store's clock. */
  readonly now: number;
  get(key: Key): Entry | undefined;
  put(key: Key, value: JsonText, expiresAt?: number): Entry;
  delete(key: Key): void;
  /** Replaces a record unseen, so its key need not be declared. Only mutations that share a key may write one record. */
  overwrite(key: Key, value: JsonText): void;
  /** Commits a job to the outbox with the writes. */
  enqueue(job: NewJob): void;
}

/** The call behind a mutation. */
export interface Origin {
  caller: Pick<Peer, "congestion">;
  /** Handed to the observer with each change. */
  headers: JsonText | undefined;
}

export interface Mutation<T> {
  /** Every key that `apply` touches. */
  keys: readonly Key[];
  /** Mutations that share a lane commit in the order submitted, as do those that share a key. */
  lanes?: readonly string[];
  origin?: Origin;
  /** Runs again after a conflict, so it must affect nothing but the draft. If it throws, its writes are dropped. */
  apply(draft: Draft): T;
}

export interface Applied<T> {
  value: T;
  /** What it added to the outbox. */
  jobs: readonly NewJob[];
}

export interface KeyChange extends Key {
  before: Entry | undefined;
  after: Entry | undefined;
  isExpiry: boolean;
}

/** Derives jobs from changes, by rules that are themselves kept in the store. */
export interface ChangeObserver {
  /** Changes whenever the rules do. Every commit checks it, so none is made under outdated rules. */
  readonly epochKey: Key;
  /** Brings the rules up to at least this version of `epochKey`. Returns nothing if they already are. */
  refresh(epoch: Entry | undefined): Promise<void> | undefined;
  jobsFor(change: KeyChange, headers: JsonText | undefined): readonly NewJob[];
}

export function keyId({ scope, key }: Key): string {
  return `${scope}\0${key}`;
}
