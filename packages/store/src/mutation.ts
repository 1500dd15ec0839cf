import type { Entry, FullQueueAdapter, JsonText, Key, NewJob, Subscription } from "@iii-ts/core";

/** The store as one mutation sees it: after the mutations before it, and without expired entries. */
export interface Draft {
  /** The store's clock. */
  readonly now: number;
  get(key: Key): Entry | undefined;
  put(key: Key, value: JsonText, expiresAt?: number): Entry;
  delete(key: Key): void;
  /**
   * Replaces or deletes a record without reading it, so its key need not be declared, and `get` shows the change only
   * once it is durable. Only mutations that share a key may write one record.
   */
  overwrite(key: Key, value: JsonText | undefined): void;
  /** Commits a job with the writes. */
  enqueue(job: NewJob): void;
}

/** All or nothing. Mutations that share a key commit in the order submitted. */
export interface Mutation<T> {
  /** Every key that `apply` touches. */
  keys: readonly Key[];
  /** Runs again after a conflict, so it must affect nothing but the draft. If it throws, its writes are dropped. */
  apply(draft: Draft): T;
}

/** Applies a caller's transaction to the draft. After a replay of its idempotency key, that changes nothing. */
export type Transact = () => { replayed: boolean };

/** A mutation that commits with a caller's transaction, if it calls `transact`. */
export interface MutationWith<T> {
  keys: readonly Key[];
  apply(draft: Draft, transact: Transact): T;
}

export interface AppliedWith<T> {
  value: T;
  /** What `state::transaction` would have answered. */
  reply: JsonText;
}

export interface Applied<T> {
  value: T;
  /** What it added to the outbox. */
  jobs: readonly NewJob[];
}

/**
 * Removes the record of a trigger whose inbox has stopped collecting. An engine subscribes before it writes
 * that record, so one that is unchanged since the inbox was seen stopped is unused.
 * `onRemoved` runs in the same commit, and may touch `otherKeys`.
 */
export async function retractRecord(
  store: { outbox: FullQueueAdapter; submit<T>(mutation: Mutation<T>): Promise<Applied<T>> },
  inbox: Subscription,
  key: Key,
  otherKeys: readonly Key[] = [],
  onRemoved?: (draft: Draft) => void,
): Promise<void> {
  const { value: seen } = await store.submit({ keys: [key], apply: (draft) => draft.get(key) });
  if (!seen || (await store.outbox.inspect.stats(inbox))?.collecting) return;
  await store.submit({
    keys: [key, ...otherKeys],
    apply(draft) {
      if (draft.get(key)?.version !== seen.version) return;
      draft.delete(key);
      onRemoved?.(draft);
    },
  });
}
