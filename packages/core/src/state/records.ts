import type { Commit, Entry } from "./adapter.ts";

/** Starts the scopes where workers keep their own records. Users can neither see nor write these. */
export const RESERVED_SCOPE_PREFIX = "__iii__/";

/** A short entry that goes by itself, such as the stamp of a stream's latest event. */
const isStamp = ({ value, expiresAt }: Entry): boolean => expiresAt !== undefined && value.length <= 20;

/**
 * Whether a store that is full should refuse a commit. Deleting is how it gets room, so a delete goes through with the
 * events and stamps that it causes, and so do the engine's own small records, for which a delete may have to wait.
 */
export function addsData({ writes, jobs }: Pick<Commit, "writes" | "jobs">): boolean {
  const deletes = writes.some(({ entry }) => !entry);
  const isData = ({ scope, entry }: Commit["writes"][number]): boolean =>
    entry !== undefined && !scope.startsWith(RESERVED_SCOPE_PREFIX) && !(deletes && isStamp(entry));
  return writes.some(isData) || (jobs.length > 0 && !deletes);
}
