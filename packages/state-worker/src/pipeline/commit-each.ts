import type { Commit, Transactional } from "@iii-ts/core";
import { codeOf } from "@iii-ts/core/protocol";
import type { Member, Pending } from "./batch.ts";

/** A store that takes longer than this to fail is unreachable, and asking again would only double the callers' wait. */
const REFUSAL_MS = 2000;

/** Whether a commit's checks held, or why the store failed it. */
export type Verdict = boolean | Failed;

interface Failed {
  error: unknown;
  isRefusal: boolean;
}

/** Commits a batch. If the store refuses it, each commit is sent on its own, so that none fails for its neighbours. */
export async function commitEach(store: Pick<Transactional, "commit">, commits: readonly Commit[]): Promise<Verdict[]> {
  const startedAt = performance.now();
  try {
    return await store.commit(commits);
  } catch (error) {
    const isRefusal = codeOf(error) === "NOT_APPLIED" && performance.now() - startedAt < REFUSAL_MS;
    if (!isRefusal || commits.length === 1) return commits.map(() => ({ error, isRefusal }));
    return (await Promise.all(commits.map((commit) => commitEach(store, [commit])))).flat();
  }
}

/** Rejects the members that may have caused a commit to fail, and gives the rest, which run again. */
export function survivorsOf(members: readonly Member[], { error, isRefusal }: Failed): Pending[] {
  const isStoreFull = isRefusal && members.some(({ effects }) => effects?.addsData);
  const survivors: Pending[] = [];
  for (const { pending, effects } of members) {
    pending.isRetriedAlone = isStoreFull;
    if (isStoreFull ? effects?.addsData : effects) pending.reject(error);
    else survivors.push(pending);
  }
  return survivors;
}
