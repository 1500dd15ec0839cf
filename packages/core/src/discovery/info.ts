import { EngineError } from "@iii-ts/protocol";
import { z } from "zod";
import { optional, parseRequest } from "../calls/request.ts";
import type { Inventory, ListedFunction, ListedTriggerType, Owner } from "./inventory.ts";
import type { Loads } from "./other-engines.ts";
import { functionRow, triggerRow, triggerTypeRow, workerRow } from "./rows.ts";

const byId = z.object({ id: z.string() });
/** Replicas share a name, so only the id tells them apart. */
const byNameOrId = z
  .object({ name: optional(z.string()), id: optional(z.string()) })
  .refine(({ name, id }) => (name === undefined) !== (id === undefined), 'Give the worker\'s "name" or "id".');
const byFunctionIds = z
  .object({ function_id: optional(z.string()), function_ids: optional(z.array(z.string()).max(32)) })
  .refine(
    ({ function_id, function_ids }) => (function_id === undefined) !== (function_ids === undefined),
    'Give "function_id" or "function_ids".',
  );

function withId<Thing extends { id: string }>(things: readonly Thing[], id: string): Thing | undefined {
  return things.find((thing) => thing.id === id);
}

function found<Thing>(thing: Thing | undefined, role: string, name: string): Thing {
  if (thing === undefined) throw new EngineError("NOT_FOUND", `There is no ${role} ${JSON.stringify(name)}.`);
  return thing;
}

function describeFunction(inventory: Inventory, listed: ListedFunction): object {
  const triggers = inventory.triggers.filter(({ function_id }) => function_id === listed.id);
  return {
    ...functionRow(listed),
    request_schema: listed.details.request_format,
    response_schema: listed.details.response_format,
    registered_triggers: triggers.map(({ id, trigger_type, config }) => ({ id, trigger_type, config })),
  };
}

function describeTriggerType({ triggers }: Inventory, type: ListedTriggerType): object {
  return {
    ...triggerTypeRow(type),
    configuration_schema: type.trigger_request_format,
    request_schema: type.call_request_format,
    instance_count: triggers.filter(({ trigger_type }) => trigger_type === type.id).length,
  };
}

export function functionInfo(inventory: Inventory, payload: unknown): object {
  const { function_id = "", function_ids } = parseRequest(byFunctionIds, payload);
  const describe = (id: string): object =>
    describeFunction(inventory, found(withId(inventory.functions, id), "function", id));
  return function_ids ? { functions: function_ids.map(describe) } : describe(function_id);
}

export function triggerTypeInfo(inventory: Inventory, payload: unknown): object {
  const { id } = parseRequest(byId, payload);
  return describeTriggerType(inventory, found(withId(inventory.triggerTypes, id), "trigger type", id));
}

export function triggerInfo(inventory: Inventory, payload: unknown): object {
  const { id } = parseRequest(byId, payload);
  const trigger = found(withId(inventory.triggers, id), "trigger", id);
  const { config_summary: _summary, ...row } = triggerRow(trigger);
  const type = withId(inventory.triggerTypes, trigger.trigger_type);
  const listed = withId(inventory.functions, trigger.function_id);
  return {
    ...row,
    metadata: trigger.metadata,
    trigger: type ? describeTriggerType(inventory, type) : null,
    function: listed ? describeFunction(inventory, listed) : null,
  };
}

export function workerInfo(inventory: Inventory, payload: unknown, loads: Loads): object {
  const { name, id = "" } = parseRequest(byNameOrId, payload);
  const { workers, functions, triggerTypes, triggers } = inventory;
  const wanted = name === undefined ? withId(workers, id) : workers.find(({ profile }) => profile.name === name);
  const worker = found(wanted, "worker", name ?? id);
  const functionIds = new Set(worker.functionIds);
  const isOwn = (owner: Owner): boolean => (name === undefined ? owner.workerId === id : owner.workerName === name);
  const worker_name = worker.profile.name ?? worker.id;
  return {
    worker: workerRow(worker, loads),
    functions: functions
      .filter((each) => functionIds.has(each.id))
      .map((each) => ({ ...functionRow(each), worker_name })),
    trigger_types: triggerTypes.filter(isOwn).map(triggerTypeRow),
    registered_triggers: triggers.filter(isOwn).map(triggerRow),
  };
}
