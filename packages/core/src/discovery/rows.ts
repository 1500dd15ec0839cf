import { isJsonObject, stringifyJson } from "@iii-ts/protocol";
import type { ListedFunction, ListedTrigger, ListedTriggerType, ListedWorker } from "./inventory.ts";
import type { Loads } from "./other-engines.ts";

// The rows of the discovery functions, in the shapes of iii 0.19.

export interface FunctionRow {
  function_id: string;
  /** The first of `worker_names`. */
  worker_name: string;
  worker_names: string[];
  worker_count: number;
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
  /** `null` for a built-in worker. */
  engine_id: string | null;
  name: string | null;
  description: string | null;
  runtime: string | null;
  version: string | null;
  os: string | null;
  ip_address: string | null;
  status: "connected" | "available";
  connected_at_ms: number;
  function_count: number;
  trigger_count: number;
  active_invocations: number;
  isolation: string | null;
}

export function isInternalId(id: string): boolean {
  return id.startsWith("engine::") && !id.startsWith("engine::queue::");
}

export function isInternalFunction({ id, details: { metadata } }: ListedFunction): boolean {
  return isInternalId(id) || (isJsonObject(metadata) && metadata.internal === true);
}

export function functionRow({ id, details, workerNames, workerCount }: ListedFunction): FunctionRow {
  const workers = { worker_name: workerNames[0] ?? "", worker_names: workerNames, worker_count: workerCount };
  return { function_id: id, ...workers, description: details.description, metadata: details.metadata };
}

export function triggerTypeRow({ id, workerName, description }: ListedTriggerType): TriggerTypeRow {
  return { id, worker_name: workerName, description: description ?? "" };
}

export function triggerRow({ id, trigger_type, function_id, config, workerName }: ListedTrigger): TriggerRow {
  const config_summary = stringifyJson(config).slice(0, 80).toWellFormed();
  return { id, trigger_type, function_id, worker_name: workerName, config, config_summary };
}

export function workerRow(worker: ListedWorker, loads: Loads): WorkerRow {
  const { id, engineId, profile } = worker;
  const { name = null, description = null, runtime = null, version = null, os = null, isolation = null } = profile;
  return {
    id,
    engine_id: engineId,
    ...{ name, description, runtime, version, os, isolation },
    status: engineId === null ? "available" : "connected",
    ip_address: worker.address,
    connected_at_ms: worker.connectedAt,
    function_count: worker.functionIds.length,
    trigger_count: worker.triggerCount,
    active_invocations: engineId === null ? 0 : (loads[id] ?? 0),
  };
}
