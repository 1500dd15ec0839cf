import type { FunctionDetails, TriggerDetails, TriggerTypeDetails } from "@iii-ts/protocol";
import type { Peer, WorkerProfile } from "../calls/peer.ts";
import type { Engine } from "../engine/engine.ts";

export interface ListedWorker {
  id: string;
  /** `null` for a built-in worker, which every engine has for itself. */
  engineId: string | null;
  address: string | null;
  connectedAt: number;
  profile: WorkerProfile;
  functionIds: string[];
  triggerCount: number;
}

export interface ListedFunction {
  id: string;
  details: FunctionDetails;
  isBuiltIn: boolean;
  /** Each name once, although replicas share one. */
  workerNames: string[];
  workerCount: number;
}

/** Who registered a trigger or a trigger type. */
export interface Owner {
  workerId: string;
  workerName: string;
}

export type ListedTrigger = TriggerDetails & Owner;
export type ListedTriggerType = TriggerTypeDetails & Owner & { isBuiltIn: boolean };

/** What is registered, as plain data that can travel between engines. */
export interface Inventory {
  workers: ListedWorker[];
  functions: ListedFunction[];
  triggerTypes: ListedTriggerType[];
  triggers: ListedTrigger[];
}

function ownerOf(engine: Engine, peer: Peer, builtInWorker?: string): Owner {
  const name = peer === engine.local ? "engine" : engine.sessions.get(peer.id)?.peer.profile?.name;
  return { workerId: builtInWorker ?? peer.id, workerName: builtInWorker ?? name ?? peer.id };
}

/** By id: the built-in workers, then the connected ones that have introduced themselves. They have nothing yet. */
function workersOf(engine: Engine): Map<string, ListedWorker> {
  const workers = new Map<string, ListedWorker>();
  const add = (worker: Omit<ListedWorker, "functionIds" | "triggerCount">): unknown =>
    workers.set(worker.id, { ...worker, functionIds: [], triggerCount: 0 });
  const builtInNames = [
    ...engine.lifecycle.workers.map(({ name }) => name),
    ...engine.functions.all().flatMap(({ builtInWorker }) => builtInWorker ?? []),
  ];
  for (const name of new Set(builtInNames)) {
    const profile = { name, runtime: "engine", isolation: "in-process" };
    add({ id: name, engineId: null, address: null, connectedAt: engine.startedAt, profile });
  }
  for (const { peer } of engine.sessions.values()) {
    const { id, connectedAt, profile, isClosed, transport } = peer;
    if (!profile || isClosed) continue;
    add({ id, engineId: engine.local.id, address: transport.remoteAddress ?? null, connectedAt, profile });
  }
  return workers;
}

/** This engine's alone. */
export function inventoryOf(engine: Engine): Inventory {
  const workers = workersOf(engine);
  const functions = engine.functions.all().map(({ id, details, builtInWorker, replicas }): ListedFunction => {
    const owners = replicas.map((peer) => ownerOf(engine, peer, builtInWorker));
    for (const { workerId } of owners) workers.get(workerId)?.functionIds.push(id);
    // Replicas change places with every call, and that must not look like a change of the inventory.
    const workerNames = [...new Set(owners.map(({ workerName }) => workerName))].sort();
    return { id, details, isBuiltIn: builtInWorker !== undefined, workerNames, workerCount: owners.length };
  });
  const triggerTypes = engine.triggers.providers().map(({ type, peer, builtInWorker }): ListedTriggerType => {
    const { id, description, trigger_request_format, call_request_format } = type;
    const details = { id, description, trigger_request_format, call_request_format };
    return { ...details, ...ownerOf(engine, peer, builtInWorker), isBuiltIn: builtInWorker !== undefined };
  });
  const triggers = engine.triggers.all().map(({ owner, ...trigger }): ListedTrigger => {
    const worker = workers.get(owner.id);
    if (worker) worker.triggerCount++;
    return { ...trigger, ...ownerOf(engine, owner) };
  });
  return { workers: [...workers.values()], functions, triggerTypes, triggers };
}

/** What runs in an engine's own process serves that engine alone, so other engines are not told of it. */
export function withoutBuiltIns({ workers, functions, triggerTypes, triggers }: Inventory): Inventory {
  return {
    workers: workers.filter(({ engineId }) => engineId !== null),
    functions: functions.filter(({ isBuiltIn }) => !isBuiltIn),
    triggerTypes: triggerTypes.filter(({ isBuiltIn }) => !isBuiltIn),
    triggers,
  };
}

function joinById<Item extends { id: string }>(
  items: readonly Item[],
  join: (earlier: Item, later: Item) => Item,
): Item[] {
  const byId = new Map<string, Item>();
  for (const item of items) {
    const earlier = byId.get(item.id);
    byId.set(item.id, earlier ? join(earlier, item) : item);
  }
  return [...byId.values()];
}

function joinFunctions(earlier: ListedFunction, later: ListedFunction): ListedFunction {
  if (earlier.isBuiltIn || later.isBuiltIn) return earlier.isBuiltIn ? earlier : later;
  const workerNames = [...new Set([...earlier.workerNames, ...later.workerNames])].sort();
  return { ...later, workerNames, workerCount: earlier.workerCount + later.workerCount };
}

/** Where two describe one id, a built-in wins, and else the later one. */
export function joinInventories(all: readonly Inventory[]): Inventory {
  const workers = all.flatMap((each) => each.workers);
  const functions = all.flatMap((each) => each.functions);
  const triggerTypes = all.flatMap((each) => each.triggerTypes);
  const triggers = all.flatMap((each) => each.triggers);
  return {
    workers: workers.sort((a, b) => Number(b.engineId === null) - Number(a.engineId === null)),
    functions: joinById(functions, joinFunctions),
    triggerTypes: joinById(triggerTypes, (earlier, later) => (earlier.isBuiltIn ? earlier : later)),
    triggers: joinById(triggers, (_, later) => later),
  };
}
