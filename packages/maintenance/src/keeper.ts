import type { Guarantees } from "@iii-ts/core";
import { isSameEntry, type OpenEntry } from "./entries.ts";
import { type Holding, isKept } from "./layout.ts";
import { holdingsIn, isOneEntry } from "./strays.ts";

// Of several state entries, one has the records of all other workers, listed in the config or not. It is the keeper.

const SURVIVAL: readonly Guarantees["survives"][] = ["nothing", "unknown", "process-kill", "power-loss"];

/** A shared store comes first, because engines that each kept a timer would each run it. Ties go to the first. */
export function mostDurable<Entry extends OpenEntry>(entries: readonly Entry[]): Entry | undefined {
  const rankOf = ({ backend, shunsRecords }: Entry): number => {
    if (shunsRecords) return -1;
    const { survives = "unknown", shared } = backend.adapter.guarantees ?? {};
    return SURVIVAL.indexOf(survives) + (shared ? SURVIVAL.length : 0);
  };
  return entries.filter(({ state }) => state?.transactional).sort((left, right) => rankOf(right) - rankOf(left))[0];
}

/** Records and timers stay where they are, so that no change of the config's order starts a worker afresh. */
async function keeperAmong(entries: readonly OpenEntry[]): Promise<OpenEntry | undefined> {
  for (const entry of isOneEntry(entries) ? [] : entries) {
    if (!entry.state?.transactional || !entry.outlastsEngine) continue;
    for await (const { holding, isEmpty } of holdingsIn(entry)) if (isKept(holding) && !(await isEmpty())) return entry;
  }
  return mostDurable(entries);
}

/** Whether `entry` has a worker's records when `keeper`, or another shard of the same entry, is the keeper. */
export function keeps(entry: OpenEntry, keeper: OpenEntry | undefined, holding: Holding): boolean {
  return keeper !== undefined && isSameEntry(entry, keeper) && (entry.part?.takes(holding) ?? true);
}

/** Gives the workers' records to one of a worker's entries. */
export async function withKeeper(entries: readonly OpenEntry[]): Promise<OpenEntry[]> {
  const keeper = await keeperAmong(entries);
  return entries.map((entry) => ({
    ...entry,
    isKeeper: keeper !== undefined && isSameEntry(entry, keeper),
    owns: (holding) => (isKept(holding) ? keeps(entry, keeper, holding) : entry.owns(holding)),
  }));
}
