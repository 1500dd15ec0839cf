import { hostname } from "node:os";
import type { Engine } from "../engine/engine.ts";
import type { EngineStatus } from "./status.ts";

/** One engine of a deployment. */
export interface EngineRow extends Pick<EngineStatus, "phase" | "started_at" | "addresses" | "connected_workers"> {
  /** New for each process. */
  id: string;
  host: string;
  pid: number;
  /** The backends that it cannot reach, as `redis (queue)`. */
  unreachable: string[];
  /** A sentence on something else that is wrong with it. */
  problem?: string;
}

export function engineRowOf(engine: Engine, backends: EngineStatus["backends"], problem?: string): EngineRow {
  const unreachable = backends.filter(({ reachable }) => !reachable).map(({ adapter, kind }) => `${adapter} (${kind})`);
  return {
    id: engine.local.id,
    host: hostname(),
    pid: process.pid,
    addresses: engine.addresses,
    started_at: engine.startedAt,
    phase: engine.lifecycle.phase,
    connected_workers: engine.sessions.size,
    unreachable: [...new Set(unreachable)],
    problem,
  };
}

/** Oldest first, in an order on which all engines agree. */
export function compareEngines(
  a: Pick<EngineRow, "id" | "started_at">,
  b: Pick<EngineRow, "id" | "started_at">,
): number {
  return a.started_at - b.started_at || (a.id < b.id ? -1 : 1);
}
