import type { AdapterKind, AdapterSelection, Engine, QueueAdapter, StateAdapter, Transfer } from "@iii-ts/core";
import { describeShard } from "@iii-ts/core/adapter";
import {
  type Backend,
  digest,
  endsWithEngine,
  type PlannedBackend,
  queueOf,
  scanAll,
  sharedService,
} from "@iii-ts/core/worker";
import { ROSTER_SCOPE } from "@iii-ts/deployment";
import type { Holding, Layout } from "./layout.ts";

/** What a worker declares about one of its entries in a config. */
export interface EntryTerms {
  layout: Layout;
  owns(holding: Holding): boolean;
  /** Whether its backend may hold names that are not the entry's. */
  allowsOtherData: boolean;
  /** Whether it was added for something else, and so gets the workers' records only if no other entry can. */
  shunsRecords?: boolean;
  /** Set for one shard of several. `takes` tells whether a holding falls to it, if its entry has that holding. */
  part?: { whole: EntryTerms; takes(holding: Holding): boolean };
}

/** One entry of a worker, or one shard of an entry, with its backend open. */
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
  /** Whether its entry has the records of the other workers. `withKeeper` sets it. */
  isKeeper?: boolean;
}

const declaredIn = sharedService("entries", () => new Map<PlannedBackend, { terms: EntryTerms; opened?: OpenEntry }>());

export function openEntry({ selection }: PlannedBackend, terms: EntryTerms, backend: Backend): OpenEntry {
  const { kind, name, adapter, shard } = backend;
  const { location, hasOwnEngine = false } = adapter.guarantees ?? {};
  const queue = queueOf(adapter);
  return {
    layout: terms.layout,
    owns: terms.owns,
    part: terms.part,
    shunsRecords: terms.shunsRecords,
    allowsOtherData: terms.allowsOtherData || hasOwnEngine,
    backend,
    label: `${name} (${kind}${shard ? `, ${describeShard(shard)}` : ""})${location ? ` at ${location}` : ""}`,
    storeId:
      queue?.transfer?.storeId ??
      digest(JSON.stringify([kind, location ?? selection].concat(shard ? String(shard.index) : []))),
    state: "enqueue" in adapter ? undefined : adapter,
    queue,
    transfer: queue?.transfer,
    outlastsEngine: !endsWithEngine(adapter.guarantees),
  };
}

export function isSameEntry(left: EntryTerms, right: EntryTerms): boolean {
  return left === right || (left.part !== undefined && left.part.whole === right.part?.whole);
}

type Opener<Kind extends AdapterKind> = () => Promise<Backend<Kind>>;

function declare<Kind extends AdapterKind>(
  engine: Engine,
  planned: PlannedBackend,
  terms: EntryTerms,
  open: Opener<Kind>,
): Opener<Kind> {
  declaredIn(engine).set(planned, { terms });
  return async () => {
    const backend = await open();
    declaredIn(engine).set(planned, { terms, opened: openEntry(planned, terms, backend) });
    return backend;
  };
}

/** As `engine.prepareBackend`, for a worker whose entries share out the scopes, or the queues and topics. */
export async function prepareEntry<Kind extends AdapterKind>(
  engine: Engine,
  kind: Kind,
  selection: AdapterSelection | undefined,
  terms: EntryTerms,
): Promise<Opener<Kind>> {
  const open = await engine.prepareBackend(kind, selection);
  return declare(engine, engine.plannedBackends.at(-1) as PlannedBackend, terms, open);
}

/** As `prepareEntry`, for a state entry with `count` shards. `whole` says what the entry takes, and its layout where. */
export async function prepareShards(
  engine: Engine,
  selection: AdapterSelection | undefined,
  count: number,
  whole: EntryTerms,
): Promise<Opener<"state">[]> {
  const openers = await engine.prepareShards("state", count, selection);
  return openers.map((open, index) => {
    const takes = (holding: Holding): boolean =>
      "scope" in holding && whole.layout.shardOf?.(holding.scope, count) === index;
    const owns = (holding: Holding): boolean => whole.owns(holding) && takes(holding);
    const terms = count === 1 ? whole : { ...whole, owns, part: { whole, takes } };
    return declare(engine, engine.plannedBackends.at(index - count) as PlannedBackend, terms, open);
  });
}

export function termsOf(engine: Engine, planned: PlannedBackend): EntryTerms | undefined {
  return declaredIn(engine).get(planned)?.terms;
}

/** In the order of the config. It gives none until the last of them is open. */
export function openEntriesOf(engine: Engine, kind: AdapterKind): OpenEntry[] {
  const entries = [...declaredIn(engine)].flatMap(([planned, { opened }]) => (planned.kind === kind ? [opened] : []));
  return entries.every((entry) => entry !== undefined) ? entries : [];
}

/** The scopes that hold data. The engines' heartbeats are none: they belong where they are, and expire. */
export async function scopesOf({ state }: OpenEntry): Promise<string[]> {
  return ((await state?.listGroups()) ?? []).filter((scope) => scope !== ROSTER_SCOPE);
}

/** For a scope that the backend lists: whether any of its keys has yet to expire. */
export async function holdsKeys({ state }: OpenEntry, scope: string): Promise<boolean> {
  return !state?.transactional || !(await scanAll(state.transactional, scope, "").next()).done;
}
