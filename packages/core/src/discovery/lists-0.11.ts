import type { Engine } from "../engine/engine.ts";
import { type Filters, visibleFunctions, visibleTriggers, visibleTriggerTypes } from "./lists.ts";
import { workerFacts } from "./rows.ts";

// The discovery lists in the shapes that iii-sdk 0.11 expects.

export function listFunctions(engine: Engine, wanted: Filters): object {
  return {
    functions: visibleFunctions(engine, wanted).map(({ id, details }) => {
      const { description = null, request_format = null, response_format = null, metadata = null } = details;
      return { function_id: id, description, request_format, response_format, metadata };
    }),
  };
}

export function listTriggers(engine: Engine, wanted: Filters): object {
  return { triggers: visibleTriggers(engine, wanted).map(({ owner: _owner, ...trigger }) => trigger) };
}

export function listTriggerTypes(engine: Engine, wanted: Filters): object {
  return {
    trigger_types: visibleTriggerTypes(engine, wanted).map(({ type }) => {
      const { id, description = "", trigger_request_format, call_request_format } = type;
      return { id, description, trigger_request_format, call_request_format };
    }),
  };
}

export function listWorkers(engine: Engine, { worker_id }: Filters): object {
  const workers = workerFacts(engine)
    .filter(({ row }) => worker_id === undefined || row.id === worker_id)
    .map(({ row: { description: _description, ...row }, pid, functions }) => ({
      ...row,
      pid,
      internal: row.runtime === "engine",
      functions: functions.map(({ id }) => id),
      latest_metrics: null,
    }));
  return { timestamp: Date.now(), workers };
}
