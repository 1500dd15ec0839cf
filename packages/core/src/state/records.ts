import type { Commit } from "./adapter.ts";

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
