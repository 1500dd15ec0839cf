import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import {
  type AdapterKind,
  type Guarantees,
  type Inbox,
  inboxKey,
  type QueueAdapter,
  type StateAdapter,
  type Transfer,
} from "@iii-ts/core";
import { type Backend, endsWithEngine, isHalfMigrated, MIGRATION_MARK, queueOf } from "@iii-ts/core/worker";
import { labelOf } from "@iii-ts/maintenance";
import { Failure } from "../../failure.ts";
import { type OpenSites, requireFiles, type Site } from "../deployment.ts";

/** An open backend. One that both configs select is one store, with an entry in each. */
export interface Store {
  kind: AdapterKind;
  backend: Backend;
  /** As `redis (state) at redis://host:6379`. */
  label: string;
  /** The queue adapter, or the outbox. */
  queue: QueueAdapter | undefined;
  state: StateAdapter | undefined;
  /** Absent for a backend that cannot take part. */
  transfer: Transfer | undefined;
  outlastsEngine: boolean;
  guarantees: Guarantees | undefined;
  from?: Site;
  to?: Site;
}

export interface Stores {
  /** Both are in the order of their configs. */
  sources: Store[];
  targets: Store[];
}

/** How long a backend gets to notice that a connection has closed. */
const CLOSE_NOTICE_MS = 2000;

export function refusal(problem: string): Failure {
  return new Failure(`${problem} Nothing was copied.`, "refused");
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

export async function isInUse({ transfer }: Store): Promise<boolean> {
  const deadline = performance.now() + CLOSE_NOTICE_MS;
  while (await transfer?.isOpenElsewhere()) {
    if (performance.now() > deadline) return true;
    await sleep(100);
  }
  return false;
}

export function storeOf(backend: Backend, site: Site): Store {
  const { kind, adapter } = backend;
  const queue = queueOf(adapter);
  return {
    kind,
    backend,
    label: labelOf(backend),
    queue,
    state: "enqueue" in adapter ? undefined : adapter,
    // A wrapper may change jobs on their way, which a transfer would bypass.
    transfer: site.isWrapped ? undefined : queue?.transfer,
    outlastsEngine: !endsWithEngine(adapter.guarantees),
    guarantees: adapter.guarantees,
  };
}

/** Whether two entries are known to mean the same data before the second is opened. A file cannot be opened twice. */
function isSameSite(left: Site, right: Site): boolean {
  if (left.kind !== right.kind) return false;
  return left.file || right.file ? left.file === right.file : isDeepStrictEqual(left.selection, right.selection);
}

/** A wrong address or prefix would otherwise pass for a deployment with nothing to move. */
async function refuseUnused(leaving: readonly Store[]): Promise<void> {
  for (const store of leaving) {
    if ((await inboxesOf(store)).length > 0 || (await store.state?.listGroups())?.length) return;
  }
  if (leaving.length === 0) return;
  const labels = leaving.map(({ label }) => label).join(" or ");
  throw new Failure(`There is nothing in ${labels}. Check --from. If it is right, no migration is needed.`, "notFound");
}

/** Opens the backends of both configs, and refuses those that are in use or that cannot be read. */
export async function openStores(opened: OpenSites, from: Site[], to: Site[]): Promise<Stores> {
  requireFiles(from);
  const all: Store[] = [];
  const open = async (site: Site, side: "from" | "to"): Promise<Store> => {
    let store = all.find((known) => known.outlastsEngine && isSameSite(known.from ?? (known.to as Site), site));
    if (!store) {
      // A new file asks the others of its config about itself, so that config opens the ones that stay.
      const backend = await opened.open(
        to.find((twin) => twin.file && isSameSite(twin, site) && twin.isWrapped === site.isWrapped) ?? site,
      );
      const fresh = storeOf(backend, site);
      store = fresh.transfer && all.find(({ transfer }) => transfer?.storeId === fresh.transfer?.storeId);
      if (store) await opened.close(backend);
      else if (side === "from" && (await isHalfMigrated(backend.adapter))) {
        throw refusal(`${fresh.label} is itself the target of a migration that has not finished.`);
      } else all.push(fresh);
      store ??= fresh;
    }
    if (store[side]) throw refusal(`Two entries of --${side} use ${store.label}. Give each a backend of its own.`);
    store[side] = site;
    return store;
  };

  const stores: Stores = { sources: [], targets: [] };
  for (const site of from) stores.sources.push(await open(site, "from"));
  for (const site of to) stores.targets.push(await open(site, "to"));
  if (!stores.targets.some(isFillable)) {
    throw refusal("--to selects no file, Redis or RabbitMQ backend that --from does not use already.");
  }
  for (const store of all) {
    if (await isInUse(store)) throw refusal(`${store.label} is in use. Stop its engines, or the other migration.`);
    if (store.to || !store.outlastsEngine || store.transfer?.dump) continue;
    const remedy = store.from?.isWrapped ? "Name its inner adapter directly." : "Let its engines drain it instead.";
    throw refusal(`${store.label} cannot be the source of a migration. ${remedy}`);
  }
  await refuseUnused(stores.sources.filter(({ to }) => !to));
  return stores;
}
