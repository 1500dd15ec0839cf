import { applyUpdateOps, type JsonText, type UpdateOp, type UpdateOptions, type UpdateResult } from "@iii-ts/protocol";
import type { Entry, Key } from "./adapter.ts";

/** A set without `ttlMs` clears the key's lifetime; an update keeps it. */
export type Write = Key &
  (
    | { type: "set"; value: JsonText; ttlMs?: number }
    | { type: "update"; ops: readonly UpdateOp[]; options: UpdateOptions; ttlMs?: number }
    | { type: "delete" }
  );

export function isUpdateStored({ errors }: UpdateResult, { skipFailed }: UpdateOptions): boolean {
  return skipFailed || errors.length === 0;
}

/** What a write needs of a store. `get` hides an expired entry. */
export interface KeyDraft {
  readonly now: number;
  get(key: Key): Entry | undefined;
  put(key: Key, value: JsonText, expiresAt?: number): Entry;
  delete(key: Key): void;
}

export function applyWrite(draft: KeyDraft, write: Write): UpdateResult {
  const entry = draft.get(write);
  const before = entry?.value;
  if (write.type === "delete") {
    draft.delete(write);
    return { before, after: undefined, errors: [] };
  }
  const expiresAt = write.ttlMs === undefined ? undefined : draft.now + write.ttlMs;
  if (write.type === "set") {
    draft.put(write, write.value, expiresAt);
    return { before, after: write.value, errors: [] };
  }
  const result = applyUpdateOps(before, write.ops, write.options);
  if (result.after !== undefined && isUpdateStored(result, write.options)) {
    draft.put(write, result.after, expiresAt ?? entry?.expiresAt);
  }
  return result;
}
