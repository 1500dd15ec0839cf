import type { Entry, JsonText, Key, NewJob } from "@iii-ts/core";
import type { Peer } from "@iii-ts/core/worker";
import type { Mutation } from "@iii-ts/store";

/** The call behind a mutation. */
export interface Origin {
  caller: Pick<Peer, "congestion">;
  /** Handed to the observer with each change. */
  headers: JsonText | undefined;
}

/** A mutation, with what only the state functions need of the pipeline. */
export interface Submission<T> extends Mutation<T> {
  /** The groups of its parcels. Mutations that share one commit in the order submitted. */
  groups?: readonly string[];
  origin?: Origin;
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
