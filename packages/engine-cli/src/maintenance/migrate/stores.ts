import { isDeepStrictEqual } from "node:util";
import { type Inbox, inboxKey } from "@iii-ts/core";
import { isHalfMigrated, MIGRATION_MARK } from "@iii-ts/core/worker";
import { type OpenEntry, scopesOf } from "@iii-ts/maintenance";
import { Failure } from "../../failure.ts";
import { isInUse, type OpenBackends, type PlannedEntry, refusal, requireFiles, UNDECLARED } from "../deployment.ts";

/** An open backend. One that both configs select is one store, with an entry in each, and the terms of `from`. */
export interface Store extends OpenEntry {
  from?: PlannedEntry;
  to?: PlannedEntry;
}

export interface Stores {
  /** Both are in the order of their configs. */
  sources: Store[];
  targets: Store[];
}

/** A target that the old config does not use. No other is ever written to. */
export function isNew(store: Store): boolean {
  return store.from === undefined;
}

export function isFillable(store: Store): boolean {
  return isNew(store) && store.transfer !== undefined;
}

export async function inboxesOf({ queue }: Store): Promise<Inbox[]> {
  const all = (await queue?.inspect?.inboxes()) ?? [];
  return all.filter((inbox) => inboxKey(inbox) !== inboxKey(MIGRATION_MARK));
}

/** Whether two entries are known to mean the same data before the second is opened. A file cannot be opened twice. */
function isSameData(left: PlannedEntry, right: PlannedEntry): boolean {
  if (left.kind !== right.kind || (left.shard?.index ?? 0) !== (right.shard?.index ?? 0)) return false;
  return left.file || right.file ? left.file === right.file : isDeepStrictEqual(left.selection, right.selection);
}

/** A wrong address or prefix would otherwise pass for a deployment with nothing to move. */
async function refuseUnused(leaving: readonly Store[]): Promise<void> {
  for (const store of leaving) {
    if ((await inboxesOf(store)).length > 0 || (await scopesOf(store)).length > 0) return;
  }
  if (leaving.length === 0) return;
  const labels = leaving.map(({ label }) => label).join(" or ");
  throw new Failure(`There is nothing in ${labels}. Check --from. If it is right, no migration is needed.`, "notFound");
}

/** Opens the backends of both configs, and refuses those that are in use or that cannot be read. */
export async function openStores(opened: OpenBackends, from: PlannedEntry[], to: PlannedEntry[]): Promise<Stores> {
  requireFiles(from);
  if (from.some((old) => to.some((each) => isSameData(old, each) && old.shard?.count !== each.shard?.count))) {
    throw refusal("The count of shards cannot change in place. Give iii-state a new path, prefix or schema in --to.");
  }
  const all: Store[] = [];
  const open = async (entry: PlannedEntry, side: "from" | "to"): Promise<Store> => {
    let store = all.find(
      (known) => known.outlastsEngine && isSameData(known.from ?? (known.to as PlannedEntry), entry),
    );
    if (!store) {
      // Files that are open for one config remember each other, so the new config opens the ones that stay.
      const opener = to.find((twin) => twin.file && isSameData(twin, entry) && twin.isWrapped === entry.isWrapped);
      const fresh = await opened.open({ ...(opener ?? entry), terms: entry.terms });
      store = fresh.transfer && all.find(({ transfer }) => transfer?.storeId === fresh.transfer?.storeId);
      if (store) await opened.close(fresh.backend);
      else if (side === "from" && (await isHalfMigrated(fresh.backend.adapter))) {
        throw refusal(`${fresh.label} is itself the target of a migration that has not finished.`);
      } else all.push(fresh);
      store ??= fresh;
    }
    if (store[side]) throw refusal(`Two entries of --${side} use ${store.label}. Give each a backend of its own.`);
    store[side] = entry;
    return store;
  };

  const stores: Stores = { sources: [], targets: [] };
  for (const entry of from) {
    if (entry.terms !== UNDECLARED) stores.sources.push(await open(entry, "from"));
    else if (!to.some((other) => isSameData(other, entry))) {
      throw refusal(`A worker does not say how to move its ${entry.selection.name} backend. Keep that one in --to.`);
    }
  }
  for (const entry of to) if (entry.terms !== UNDECLARED) stores.targets.push(await open(entry, "to"));
  if (!stores.targets.some(isFillable)) {
    throw refusal("--to selects no durable backend that --from does not use already.");
  }
  for (const store of all) {
    if (await isInUse(store)) throw refusal(`${store.label} is in use. Stop its engines, or the other migration.`);
    if (!store.to && (await store.queue?.intake?.hasRequests())) {
      throw refusal(
        `${store.label} has jobs from SQL that no engine has taken in. Stop the applications that enqueue there, then run an engine on it once.`,
      );
    }
    if (store.to || !store.outlastsEngine || store.transfer?.dump) continue;
    const remedy = store.from?.isWrapped ? "Name its inner adapter directly." : "Let its engines drain it instead.";
    throw refusal(`${store.label} cannot be the source of a migration. ${remedy}`);
  }
  await refuseUnused(stores.sources.filter(({ to }) => !to));
  return stores;
}
