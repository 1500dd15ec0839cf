import { z } from "zod";
import { optional } from "../calls/request.ts";
import { compareKeys } from "../state/key-order.ts";
import type { Inventory, ListedFunction, ListedTrigger, ListedTriggerType } from "./inventory.ts";
import type { Loads } from "./other-engines.ts";
import { functionRow, isInternalFunction, isInternalId, triggerRow, triggerTypeRow, workerRow } from "./rows.ts";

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
  workerNames: readonly string[],
  ...texts: (string | null | undefined)[]
): boolean {
  const isFound = [id, ...texts].some((each) => each?.toLowerCase().includes(search.toLowerCase()));
  const isWanted = (name: string): boolean => allows(worker, name) && (workers?.includes(name) ?? true);
  return isFound && id.startsWith(prefix) && workerNames.some(isWanted);
}

export function visibleFunctions({ functions }: Inventory, { include_internal }: Filters): ListedFunction[] {
  const visible = functions.filter((listed) => include_internal || !isInternalFunction(listed));
  return visible.sort((a, b) => compareKeys(a.id, b.id));
}

export function visibleTriggerTypes({ triggerTypes }: Inventory, { include_internal }: Filters): ListedTriggerType[] {
  return triggerTypes.filter(({ id }) => include_internal || !isInternalId(id));
}

export function visibleTriggers({ triggers }: Inventory, { include_internal }: Filters): ListedTrigger[] {
  return triggers.filter(({ function_id }) => include_internal || !isInternalId(function_id));
}

export function listFunctions(inventory: Inventory, wanted: Filters): object {
  const rows = visibleFunctions(inventory, wanted).map(functionRow);
  return { functions: rows.filter((row) => matches(wanted, row.function_id, row.worker_names, row.description)) };
}

export function listTriggerTypes(inventory: Inventory, wanted: Filters): object {
  const rows = visibleTriggerTypes(inventory, wanted).map(triggerTypeRow);
  return { triggers: rows.filter((row) => matches(wanted, row.id, [row.worker_name], row.description)) };
}

export function listTriggers(inventory: Inventory, wanted: Filters): object {
  const rows = visibleTriggers(inventory, wanted)
    .filter((each) => allows(wanted.trigger_type, each.trigger_type) && allows(wanted.function_id, each.function_id))
    .filter((each) => matches(wanted, each.id, [each.workerName], each.trigger_type, each.function_id));
  return { registered_triggers: rows.map(triggerRow) };
}

export function listWorkers({ workers }: Inventory, wanted: Filters, loads: Loads): object {
  const rows = workers
    .filter(({ id }) => allows(wanted.worker_id, id))
    .map((worker) => workerRow(worker, loads))
    .filter(({ runtime, status }) => allows(wanted.runtime, runtime) && allows(wanted.status, status));
  return { workers: rows.filter((row) => matches(wanted, row.id, [row.name ?? ""], row.name, row.description)) };
}
