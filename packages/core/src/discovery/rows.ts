import { isJsonObject, stringifyJson } from "@iii-ts/protocol";
import type { FunctionRecord } from "../calls/function-table.ts";
import type { Peer, WorkerProfile } from "../calls/peer.ts";
import type { Provider, Trigger } from "../calls/trigger-table.ts";
import type { Engine } from "../engine/engine.ts";

// The rows of the discovery functions, in the shapes of iii 0.19.

export interface FunctionRow {
  function_id: string;
  worker_name: string;
  description?: string;
  metadata?: unknown;
}

export interface TriggerTypeRow {
  id: string;
  worker_name: string;
  description: string;
}

export interface TriggerRow {
  id: string;
  trigger_type: string;
  function_id: string;
  worker_name: string;
  config: unknown;
  config_summary: string;
}

export interface WorkerRow {
  id: string;
  name: string | null;
  description: string | null;
  runtime: string | null;
  version: string | null;
  os: string | null;
  ip_address: string | null;
  status: "connected" | "available";
  connected_at_ms: number;
  function_count: number;
  active_invocations: number;
  isolation: string | null;
}

/** A worker's row, with what other shapes need. */
export interface WorkerFacts {
  row: WorkerRow;
  pid?: number;
  functions: FunctionRecord[];
}

export function isInternalId(id: string): boolean {
  return id.startsWith("engine::") && !id.startsWith("engine::queue::");
}

export function isInternalFunction({ id, details: { metadata } }: FunctionRecord): boolean {
  return isInternalId(id) || (isJsonObject(metadata) && metadata.internal === true);
}

function workerName(engine: Engine, peer: Peer | undefined): string {
  return peer === engine.local ? "engine" : (engine.sessions.get(peer?.id ?? "")?.peer.profile?.name ?? peer?.id ?? "");
}

export function functionRow(engine: Engine, { id, builtInWorker, replicas, details }: FunctionRecord): FunctionRow {
  const worker_name = builtInWorker ?? workerName(engine, replicas[0]);
  return { function_id: id, worker_name, description: details.description, metadata: details.metadata };
}

export function triggerTypeRow(engine: Engine, { type, builtInWorker, peer }: Provider): TriggerTypeRow {
  return { id: type.id, worker_name: builtInWorker ?? workerName(engine, peer), description: type.description ?? "" };
}

export function triggerRow(engine: Engine, { id, trigger_type, function_id, config, owner }: Trigger): TriggerRow {
  const config_summary = stringifyJson(config).slice(0, 80).toWellFormed();
  return { id, trigger_type, function_id, worker_name: workerName(engine, owner), config, config_summary };
}

type Presence = Pick<WorkerRow, "id" | "status" | "ip_address" | "connected_at_ms" | "active_invocations">;

function factsOf(presence: Presence, profile: WorkerProfile, functions: FunctionRecord[]): WorkerFacts {
  const { name = null, description = null, runtime = null, version = null, os = null, isolation = null, pid } = profile;
  const row = { ...presence, name, description, runtime, version, os, isolation, function_count: functions.length };
  return { row, pid, functions };
}

/** Built-in workers, then the connected workers that have introduced themselves. */
export function workerFacts(engine: Engine): WorkerFacts[] {
  const records = engine.functions.all();
  const builtInNames = [
    ...engine.lifecycle.workers.map(({ name }) => name),
    ...records.flatMap(({ builtInWorker }) => builtInWorker ?? []),
  ];
  const builtIn = [...new Set(builtInNames)].map((name) =>
    factsOf(
      { id: name, status: "available", ip_address: null, connected_at_ms: engine.startedAt, active_invocations: 0 },
      { name, runtime: "engine", isolation: "in-process" },
      records.filter(({ builtInWorker }) => builtInWorker === name),
    ),
  );
  const connected = [...engine.sessions.values()].flatMap(({ peer }) => {
    if (!peer.profile || peer.isClosed) return [];
    const ip_address = peer.transport.remoteAddress ?? null;
    return factsOf(
      {
        id: peer.id,
        status: "connected",
        ip_address,
        connected_at_ms: peer.connectedAt,
        active_invocations: peer.load,
      },
      peer.profile,
      records.filter(({ replicas }) => replicas.includes(peer)),
    );
  });
  return [...builtIn, ...connected];
}
