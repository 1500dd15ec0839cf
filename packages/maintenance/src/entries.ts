import type { AdapterKind, AdapterSelection, Engine, QueueAdapter, StateAdapter, Transfer } from "@iii-ts/core";
import {
  type Backend,
  digest,
  endsWithEngine,
  type PlannedBackend,
  queueOf,
  scanAll,
  sharedService,
} from "@iii-ts/core/worker";
import type { Holding, Layout } from "./layout.ts";

/** What a worker declares about one of its entries in a config. */
export interface EntryTerms {
  layout: Layout;
  owns(holding: Holding): boolean;
  /** Whether its backend may hold names that are not the entry's. */
  allowsOtherData: boolean;
}

/** One entry of a worker, with its backend open. */
export interface OpenEntry extends EntryTerms {
  backend: Backend;
  /** As `redis (state) at redis://host:6379`. */
  label: string;
  /** The same for two entries that are known to reach the same data. */
  storeId: string;
  state: StateAdapter | undefined;
  /** The queue adapter, or the outbox. */
  queue: QueueAdapter | undefined;
  transfer: Transfer | undefined;
  outlastsEngine: boolean;
  /** Whether it has the records of the other workers. `withKeeper` sets it. */
  isKeeper?: boolean;
}

const declaredIn = sharedService("entries", () => new Map<PlannedBackend, { terms: EntryTerms; opened?: OpenEntry }>());

export function openEntry({ selection }: PlannedBackend, terms: EntryTerms, backend: Backend): OpenEntry {
  const { kind, name, adapter } = backend;
  const { location, hasOwnEngine = false } = adapter.guarantees ?? {};
  const queue = queueOf(adapter);
  return {
    layout: terms.layout,
    owns: terms.owns,
    allowsOtherData: terms.allowsOtherData || hasOwnEngine,
    backend,
    label: `${name} (${kind})${location ? ` at ${location}` : ""}`,
    storeId: queue?.transfer?.storeId ?? digest(JSON.stringify([kind, location ?? selection])),
    state: "enqueue" in adapter ? undefined : adapter,
    queue,
    transfer: queue?.transfer,
    outlastsEngine: !endsWithEngine(adapter.guarantees),
  };
}

/** As `engine.prepareBackend`, for a worker whose entries share out the scopes, or the queues and topics. */
export async function prepareEntry<Kind extends AdapterKind>(
  engine: Engine,
  kind: Kind,
  selection: AdapterSelection | undefined,
  terms: EntryTerms,
): Promise<() => Promise<Backend<Kind>>> {
  const open = await engine.prepareBackend(kind, selection);
  const planned = engine.plannedBackends.at(-1) as PlannedBackend;
  declaredIn(engine).set(planned, { terms });
  return async () => {
    const backend = await open();
    declaredIn(engine).set(planned, { terms, opened: openEntry(planned, terms, backend) });
    return backend;
  };
}

export function termsOf(engine: Engine, planned: PlannedBackend): EntryTerms | undefined {
  return declaredIn(engine).get(planned)?.terms;
}

/** In the order of the config. It gives none until the last of them is open. */
export function openEntriesOf(engine: Engine, kind: AdapterKind): OpenEntry[] {
  const entries = [...declaredIn(engine)].flatMap(([planned, { opened }]) => (planned.kind === kind ? [opened] : []));
  return entries.every((entry) => entry !== undefined) ? entries : [];
}

/** For a scope that the backend lists: whether any of its keys has yet to expire. */
export async function holdsKeys({ state }: OpenEntry, scope: string): Promise<boolean> {
  return !state?.transactional || !(await scanAll(state.transactional, scope, "").next()).done;
}
