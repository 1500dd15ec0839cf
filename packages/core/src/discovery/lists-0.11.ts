import type { Inventory } from "./inventory.ts";
import { type Filters, visibleFunctions, visibleTriggers, visibleTriggerTypes } from "./lists.ts";
import type { Loads } from "./other-engines.ts";
import { workerRow } from "./rows.ts";

// The discovery lists in the shapes that iii-sdk 0.11 expects.

export function listFunctions(inventory: Inventory, wanted: Filters): object {
  return {
    functions: visibleFunctions(inventory, wanted).map(({ id, details }) => {
      const { description = null, request_format = null, response_format = null, metadata = null } = details;
      return { function_id: id, description, request_format, response_format, metadata };
    }),
  };
}

export function listTriggers(inventory: Inventory, wanted: Filters): object {
  return { triggers: visibleTriggers(inventory, wanted).map(({ workerId, workerName, ...trigger }) => trigger) };
}

export function listTriggerTypes(inventory: Inventory, wanted: Filters): object {
  return {
    trigger_types: visibleTriggerTypes(inventory, wanted).map((type) => {
      const { id, description = "", trigger_request_format, call_request_format } = type;
      return { id, description, trigger_request_format, call_request_format };
    }),
  };
}

export function listWorkers(inventory: Inventory, { worker_id }: Filters, loads: Loads): object {
  const workers = inventory.workers
    .filter(({ id }) => worker_id === undefined || id === worker_id)
    .map((worker) => {
      const { description, engine_id, trigger_count, ...row } = workerRow(worker, loads);
      const { profile, functionIds } = worker;
      return {
        ...row,
        pid: profile.pid,
        internal: row.runtime === "engine",
        functions: functionIds,
        latest_metrics: null,
      };
    });
  return { timestamp: Date.now(), workers };
}
