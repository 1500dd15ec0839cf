import type { Engine } from "../engine/engine.ts";
import type { ServiceName } from "../engine/services.ts";
import { compareEngines, type EngineRow, engineRowOf } from "../status/engine-row.ts";
import { type EngineStatus, statusOf } from "../status/status.ts";
import { type Inventory, inventoryOf, joinInventories } from "./inventory.ts";

/** The calls that each busy worker is running, by its id. */
export type Loads = Record<string, number>;

/** Lets discovery answer for the engines that share a backend with this one. No method rejects or waits long. */
export interface OtherEngines {
  /** Something that is wrong with this engine's part in the deployment. */
  problem(): string | undefined;
  rows(): Promise<EngineRow[]>;
  inventories(): Promise<{ engine: EngineRow; report: Inventory | undefined }[]>;
  loads(): Promise<Loads>;
  /** Calls `listener` when `inventories` may have changed. */
  watch(listener: () => void): void;
}

export const OTHER_ENGINES: ServiceName<OtherEngines> = { name: "other engines" };

export interface DeploymentStatus extends EngineStatus {
  engine_id: string;
  /** This one too, oldest first. */
  engines: EngineRow[];
}

export async function deploymentStatusOf(engine: Engine): Promise<DeploymentStatus> {
  const others = engine.services.find(OTHER_ENGINES);
  const [status, rows = []] = await Promise.all([statusOf(engine), others?.rows()]);
  const own = engineRowOf(engine, status.backends, others?.problem());
  return { ...status, engine_id: own.id, engines: [own, ...rows].sort(compareEngines) };
}

/** That of all engines. */
export async function wholeInventoryOf(engine: Engine): Promise<Inventory> {
  const others = (await engine.services.find(OTHER_ENGINES)?.inventories()) ?? [];
  const own = { engine: { id: engine.local.id, started_at: engine.startedAt }, report: inventoryOf(engine) };
  if (others.length === 0) return own.report;
  const all = [own, ...others].sort((a, b) => compareEngines(a.engine, b.engine));
  return joinInventories(all.flatMap(({ report }) => report ?? []));
}

/** This engine's alone. */
export function loadsOf(engine: Engine): Loads {
  const busy = [...engine.sessions.values()].filter(({ peer }) => peer.load > 0);
  return Object.fromEntries(busy.map(({ peer }) => [peer.id, peer.load]));
}

export async function allLoadsOf(engine: Engine): Promise<Loads> {
  return { ...(await engine.services.find(OTHER_ENGINES)?.loads()), ...loadsOf(engine) };
}
