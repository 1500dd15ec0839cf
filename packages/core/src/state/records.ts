import type { JsonText } from "@iii-ts/protocol";
import type { FullQueueAdapter, Subscription } from "../queue/adapter.ts";
import type { Commit, Key } from "./adapter.ts";
import type { Applied, Draft, Mutation } from "./draft.ts";

/** Starts the scopes where workers keep their own records. Users can neither see nor write these. */
export const RESERVED_SCOPE_PREFIX = "__iii__/";

/**
 * Whether a store that is full should refuse a commit. Deleting is how it gets room, so a delete goes through with the
 * events that it causes, and so do the engine's own small records, for which a delete may have to wait.
 */
export function addsData({ writes, jobs }: Pick<Commit, "writes" | "jobs">): boolean {
  if (writes.some(({ scope, entry }) => entry && !scope.startsWith(RESERVED_SCOPE_PREFIX))) return true;
  return jobs.length > 0 && writes.every(({ entry }) => entry);
}

/** What the state worker offers to other workers: records in reserved scopes, and jobs that commit with them. */
export interface RecordStore {
  readonly adapterName: string;
  readonly outbox: FullQueueAdapter;
  submit<T>(mutation: Mutation<T>): Promise<Applied<T>>;
  list(scope: string, prefix: string): AsyncIterable<{ key: string; value: JsonText }>;
}

/**
 * Removes the record of a binding whose inbox has stopped collecting. An engine subscribes before it writes
 * that record, so one that is unchanged since the inbox was seen stopped is unused.
 * `onRemoved` runs in the same commit, and may touch `otherKeys`.
 */
export async function retractRecord(
  store: RecordStore,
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
