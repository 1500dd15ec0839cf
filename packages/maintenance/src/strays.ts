import type { AdapterKind, Inbox, QueueAdapter } from "@iii-ts/core";
import {
  type Backend,
  DEAD_TWIN_SUFFIX,
  digest,
  type Engine,
  type Holding,
  type PlannedBackend,
  queueOf,
  RESERVED_SCOPE_PREFIX,
  scanAll,
} from "@iii-ts/core/worker";
import { isEphemeral, originOf } from "@iii-ts/jobs";

/** One entry of a worker, with its backend open. */
export interface Home {
  backend: Backend;
  /** The same for two entries that are known to reach the same data. */
  storeId: string;
  owns(holding: Holding): boolean;
  allowsOtherData: boolean;
  /** What an inbox goes with, where that is not its own name. Nothing means that it may be in any entry's backend. */
  holdingOf?(inbox: Inbox): Promise<Holding | undefined>;
  /** Gives another entry what the worker keeps about an inbox, beside its jobs. */
  share?(inbox: Inbox, to: Home): Promise<void>;
}

/** A scope, or an inbox, that is in a backend where the engine will not look for it. */
export interface Stray {
  holding: Holding;
  /** Absent for the keys of a scope. */
  inbox?: Inbox;
  from: Home;
  /** Absent if no entry takes it. */
  to: Home | undefined;
  /** An inbox with no job. */
  isEmpty: boolean;
  /** A copy that a migration left behind, in a backend that has been given the name again. */
  isOutdated: boolean;
}

/** Starts the names of the records by which a backend knows that a migration copied a holding out of it. */
const COPIED = "placement/copied/";

export function describeHolding(holding: Holding): string {
  if (!("scope" in holding)) {
    return "queue" in holding
      ? `the queue ${JSON.stringify(holding.queue)}`
      : `the topic ${JSON.stringify(holding.topic)}`;
  }
  const { scope } = holding;
  if (scope.startsWith(RESERVED_SCOPE_PREFIX)) return `the engine's ${scope.slice(RESERVED_SCOPE_PREFIX.length)}`;
  return `the scope ${JSON.stringify(scope)}`;
}

/** As `redis (state) at redis://host:6379`. */
export function labelOf({ kind, name, adapter }: Backend): string {
  const location = adapter.guarantees?.location;
  return `${name} (${kind})${location ? ` at ${location}` : ""}`;
}

export function homeOf({ kind, selection, owns, allowsOtherData }: PlannedBackend, backend: Backend): Home {
  const { transfer } = queueOf(backend.adapter) ?? {};
  const { location, hasOwnEngine = false } = backend.adapter.guarantees ?? {};
  const storeId = transfer?.storeId ?? digest(JSON.stringify([kind, location ?? selection]));
  return { backend, storeId, owns, allowsOtherData: allowsOtherData || hasOwnEngine };
}

/** Notes that what `from` has of a holding is only a copy, because the real thing is in `to` from now on. */
export async function markCopied({ from, to, holding }: Stray): Promise<void> {
  const mark = JSON.stringify({ holding, from: from.storeId, to: to?.storeId });
  await queueOf(from.backend.adapter)?.records?.put(COPIED + digest(describeHolding(holding)), mark);
}

async function copiesIn({ backend }: Home): Promise<{ name: string; holding: Holding; from: string; to?: string }[]> {
  const marks = (await queueOf(backend.adapter)?.records?.list(COPIED)) ?? [];
  return [...marks].map(([name, mark]) => ({ name, ...JSON.parse(mark) }));
}

/** From now on, what an entry has of its own names is the real thing. */
export async function forgetCopies(home: Home): Promise<void> {
  for (const { name, holding } of await copiesIn(home)) {
    if (home.owns(holding)) await queueOf(home.backend.adapter)?.records?.put(name, undefined);
  }
}

async function holdingOf(home: Home, queue: QueueAdapter, inbox: Inbox): Promise<Holding | undefined> {
  if ("topic" in inbox && (isEphemeral(inbox) || inbox.topic.startsWith(RESERVED_SCOPE_PREFIX))) return undefined;
  if (home.holdingOf) return home.holdingOf(inbox);
  if ("topic" in inbox) return { topic: inbox.topic };
  return !queue.deadLetters && inbox.queue.endsWith(DEAD_TWIN_SUFFIX) ? undefined : inbox;
}

async function holdsJobs({ inspect, control }: QueueAdapter, inbox: Inbox): Promise<boolean> {
  const { waiting, delayed, running, dead } = (await inspect?.stats(inbox)) ?? {};
  if (waiting || delayed || running || dead) return true;
  return Boolean((await control?.list(inbox, "done", { limit: 1, maxBytes: 1 }))?.items.length);
}

async function* straysIn(from: Home, homes: readonly Home[]): AsyncGenerator<Stray> {
  const { adapter } = from.backend;
  const copies = new Map((await copiesIn(from)).map((copy) => [describeHolding(copy.holding), copy]));
  const judge = (holding: Holding): Omit<Stray, "isEmpty"> | undefined => {
    const to = homes.find((home) => home.owns(holding));
    const copy = copies.get(describeHolding(holding));
    const isHere = from.owns(holding) || to?.storeId === from.storeId;
    // A config without the migration's target is the way back to before the migration.
    const isOutdated = isHere && copy?.from === from.storeId && homes.some(({ storeId }) => storeId === copy.to);
    return (isHere ? isOutdated : !copy) ? { holding, from, to, isOutdated } : undefined;
  };
  if ("listGroups" in adapter) {
    for (const scope of await adapter.listGroups()) {
      const stray = judge({ scope });
      if (!stray) continue;
      const hasExpired = adapter.transactional && (await scanAll(adapter.transactional, scope, "").next()).done;
      if (!hasExpired) yield { ...stray, isEmpty: false };
    }
  }
  const queue = queueOf(adapter);
  if (!queue?.inspect) return;
  for (const inbox of await queue.inspect.inboxes()) {
    const holding = await holdingOf(from, queue, originOf(inbox));
    const stray = holding && judge(holding);
    if (stray) yield { ...stray, inbox, isEmpty: !(await holdsJobs(queue, inbox)) };
  }
}

/** No list can hold this name, so only an entry that takes all others has it. */
function takesAllOthers({ owns }: Home): boolean {
  const name = "\0";
  return owns({ scope: name }) || (owns({ queue: name }) && owns({ topic: name }));
}

/** `homes` are all the entries of one worker. */
export async function findStrays(homes: readonly Home[]): Promise<Stray[]> {
  const strays: Stray[] = [];
  if (homes.length === 1 && homes.every(takesAllOthers)) return strays;
  for (const home of new Map(homes.map((each) => [each.storeId, each])).values()) {
    if (homes.some(({ storeId, allowsOtherData }) => allowsOtherData && storeId === home.storeId)) continue;
    for await (const stray of straysIn(home, homes)) strays.push(stray);
  }
  return strays;
}

/** The entries that share out the names of one kind, in the order of the config, once the last of them is open. */
export function homesOf(engine: Engine, kind: AdapterKind): Home[] | undefined {
  const entries = engine.plannedBackends.filter((planned) => planned.kind === kind && planned.sharesNames);
  const homes = entries.flatMap((planned) => (planned.opened ? homeOf(planned, planned.opened) : []));
  return homes.length === entries.length ? homes : undefined;
}
