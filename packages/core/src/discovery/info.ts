import { EngineError } from "@iii-ts/protocol";
import { z } from "zod";
import type { FunctionRecord } from "../calls/function-table.ts";
import { optional, parseRequest } from "../calls/request.ts";
import type { Provider } from "../calls/trigger-table.ts";
import type { Engine } from "../engine/engine.ts";
import { functionRow, triggerRow, triggerTypeRow, workerFacts } from "./rows.ts";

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

function found<Thing>(thing: Thing | undefined, role: string, name: string): Thing {
  if (thing === undefined)
    throw new EngineError("NOT_FOUND", `There is no ${role} ${JSON.stringify(name)} on this engine.`);
  return thing;
}

function describeFunction(engine: Engine, record: FunctionRecord): object {
  const triggers = engine.triggers.all().filter(({ function_id }) => function_id === record.id);
  return {
    ...functionRow(engine, record),
    request_schema: record.details.request_format,
    response_schema: record.details.response_format,
    registered_triggers: triggers.map(({ id, trigger_type, config }) => ({ id, trigger_type, config })),
  };
}

function describeTriggerType(engine: Engine, provider: Provider): object {
  return {
    ...triggerTypeRow(engine, provider),
    configuration_schema: provider.type.trigger_request_format,
    request_schema: provider.type.call_request_format,
    instance_count: engine.triggers.all().filter(({ trigger_type }) => trigger_type === provider.type.id).length,
  };
}

export function functionInfo(engine: Engine, payload: unknown): object {
  const { function_id = "", function_ids } = parseRequest(byFunctionIds, payload);
  const describe = (id: string): object => describeFunction(engine, found(engine.functions.find(id), "function", id));
  return function_ids ? { functions: function_ids.map(describe) } : describe(function_id);
}

export function triggerTypeInfo(engine: Engine, payload: unknown): object {
  const { id } = parseRequest(byId, payload);
  return describeTriggerType(engine, found(engine.triggers.providerOf(id), "trigger type", id));
}

export function triggerInfo(engine: Engine, payload: unknown): object {
  const { id } = parseRequest(byId, payload);
  const trigger = found(
    engine.triggers.all().find((each) => each.id === id),
    "trigger",
    id,
  );
  const { config_summary: _summary, ...row } = triggerRow(engine, trigger);
  const provider = engine.triggers.providerOf(trigger.trigger_type);
  const record = engine.functions.find(trigger.function_id);
  return {
    ...row,
    metadata: trigger.metadata,
    trigger: provider ? describeTriggerType(engine, provider) : null,
    function: record ? describeFunction(engine, record) : null,
  };
}

export function workerInfo(engine: Engine, payload: unknown): object {
  const { name, id = "" } = parseRequest(byNameOrId, payload);
  const [field, wanted] = name === undefined ? (["id", id] as const) : (["name", name] as const);
  const { row, functions } = found(
    workerFacts(engine).find((facts) => facts.row[field] === wanted),
    "worker",
    wanted,
  );
  const isOwn = ({ worker_name }: { worker_name: string }): boolean => worker_name === (row.name ?? row.id);
  return {
    worker: row,
    functions: functions.map((record) => functionRow(engine, record)),
    trigger_types: engine.triggers
      .providers()
      .map((provider) => triggerTypeRow(engine, provider))
      .filter(isOwn),
    registered_triggers: engine.triggers
      .all()
      .map((trigger) => triggerRow(engine, trigger))
      .filter(isOwn),
  };
}
