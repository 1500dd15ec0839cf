import { applyUpdateOps, type JsonText, type UpdateOp, type UpdateOptions, type UpdateResult } from "@iii-ts/protocol";
import type { Key } from "./adapter.ts";
import type { Draft } from "./draft.ts";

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

export type KeyDraft = Pick<Draft, "now" | "get" | "put" | "delete">;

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
