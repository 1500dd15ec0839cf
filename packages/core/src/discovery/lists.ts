import { z } from "zod";
import type { FunctionRecord } from "../calls/function-table.ts";
import { optional } from "../calls/request.ts";
import type { Provider, Trigger } from "../calls/trigger-table.ts";
import type { Engine } from "../engine/engine.ts";
import { compareKeys } from "../state/key-order.ts";
import { functionRow, isInternalFunction, isInternalId, triggerRow, triggerTypeRow, workerFacts } from "./rows.ts";

const text = optional(z.string());
export const visibility = z.object({ include_internal: optional(z.boolean()) });
export const filters = visibility.extend({
  search: text,
  prefix: text,
  worker: text,
  workers: optional(z.array(z.string())),
});
export const workerFilters = filters.extend({ worker_id: text, runtime: text, status: text });
export const triggerFilters = filters.extend({ trigger_type: text, function_id: text });

export type Filters = z.output<typeof workerFilters> & z.output<typeof triggerFilters>;

function allows(wanted: string | undefined, actual: string | null): boolean {
  return wanted === undefined || wanted === actual;
}

function matches(
  { search = "", prefix = "", worker, workers }: Filters,
  id: string,
  workerName: string,
  ...texts: (string | null | undefined)[]
): boolean {
  const isFound = [id, ...texts].some((each) => each?.toLowerCase().includes(search.toLowerCase()));
  return isFound && id.startsWith(prefix) && allows(worker, workerName) && (workers?.includes(workerName) ?? true);
}

export function visibleFunctions(engine: Engine, { include_internal }: Filters): FunctionRecord[] {
  const visible = engine.functions.all().filter((record) => include_internal || !isInternalFunction(record));
  return visible.sort((a, b) => compareKeys(a.id, b.id));
}

export function visibleTriggerTypes(engine: Engine, { include_internal }: Filters): Provider[] {
  return engine.triggers.providers().filter(({ type }) => include_internal || !isInternalId(type.id));
}

export function visibleTriggers(engine: Engine, { include_internal }: Filters): Trigger[] {
  return engine.triggers.all().filter(({ function_id }) => include_internal || !isInternalId(function_id));
}

export function listFunctions(engine: Engine, wanted: Filters): object {
  const rows = visibleFunctions(engine, wanted).map((record) => functionRow(engine, record));
  return { functions: rows.filter((row) => matches(wanted, row.function_id, row.worker_name, row.description)) };
}

export function listTriggerTypes(engine: Engine, wanted: Filters): object {
  const rows = visibleTriggerTypes(engine, wanted).map((provider) => triggerTypeRow(engine, provider));
  return { triggers: rows.filter((row) => matches(wanted, row.id, row.worker_name, row.description)) };
}

export function listTriggers(engine: Engine, wanted: Filters): object {
  const rows = visibleTriggers(engine, wanted)
    .filter(
      ({ trigger_type, function_id }) =>
        allows(wanted.trigger_type, trigger_type) && allows(wanted.function_id, function_id),
    )
    .map((trigger) => triggerRow(engine, trigger));
  return {
    registered_triggers: rows.filter((row) =>
      matches(wanted, row.id, row.worker_name, row.trigger_type, row.function_id),
    ),
  };
}

export function listWorkers(engine: Engine, wanted: Filters): object {
  const rows = workerFacts(engine)
    .map(({ row }) => row)
    .filter(({ id }) => allows(wanted.worker_id, id))
    .filter(({ runtime, status }) => allows(wanted.runtime, runtime) && allows(wanted.status, status));
  return { workers: rows.filter((row) => matches(wanted, row.id, row.name ?? "", row.name, row.description)) };
}
