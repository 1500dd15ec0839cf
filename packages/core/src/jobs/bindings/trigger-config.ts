import { z } from "zod";
import { duration } from "../../config/schema.ts";
import type { Engine } from "../../engine/engine.ts";
import { optional, parseRequest } from "../../engine/request.ts";
import type { Trigger } from "../../engine/trigger-table.ts";
import { isJsonObject, type JsonObject } from "../../json/codec.ts";
import { checkName } from "../../limits.ts";
import { type JobPolicy, policySettings } from "../policy.ts";

/** The `offline_retention` setting: how long a binding collects with no worker holding it. */
export const offlineRetention: z.ZodType<number> = duration()
  .default(7 * 24 * 60 * 60_000)
  .describe("How long a trigger keeps collecting while no worker holds it, such as 12h or 7d.");

/** The keys of a trigger's `queue_config`, with the setting that each stands for. The settings' own names work too. */
const CAMEL_CASE: ReadonlyMap<string, string> = new Map([
  ["maxRetries", "max_retries"],
  ["backoffDelayMs", "backoff_ms"],
  ["maxBackoffMs", "max_backoff_ms"],
  ["timeoutMs", "timeout_ms"],
  ["onDead", "on_dead"],
]);

const sharedKeys = z.object({
  condition_function_id: optional(z.string()),
  queue_config: optional(z.custom<JsonObject>(isJsonObject, "Expected an object.")),
});
const queueConfig = z.object({ queue_config: z.object(policySettings) });

export interface DurableTriggerConfig<Own> {
  own: Own;
  conditionId: string | undefined;
  policy: JobPolicy;
}

/** Reads the config of a trigger whose events are jobs. iii accepts unknown keys, so they are logged, not refused. */
export function parseDurableTrigger<Shape extends z.ZodRawShape>(
  engine: Engine,
  { trigger_type, function_id, config }: Trigger,
  ownKeys: z.ZodObject<Shape>,
  defaults: JobPolicy,
): DurableTriggerConfig<z.output<z.ZodObject<Shape>>> {
  const { condition_function_id, queue_config = {} } = parseRequest(sharedKeys, config);
  const conditionId = condition_function_id || undefined;
  if (conditionId) checkName("condition function id", conditionId);
  const unknown = Object.keys(config ?? {}).filter((key) => !(key in ownKeys.shape || key in sharedKeys.shape));
  const settings: JsonObject = { ...defaults };
  for (const [key, value] of Object.entries(queue_config)) {
    const name = CAMEL_CASE.get(key) ?? key;
    if (value === null || value === undefined) continue;
    if (!Object.hasOwn(policySettings, name)) unknown.push(`queue_config.${key}`);
    // In iii, any type but fifo means concurrent.
    else settings[name] = name === "type" && typeof value === "string" && !/^fifo$/i.test(value) ? "standard" : value;
  }
  if (unknown.length > 0)
    engine.log.warn({ trigger_type, function_id, keys: unknown }, "A trigger's config has keys with no effect");
  return {
    own: parseRequest(ownKeys, config),
    conditionId,
    policy: parseRequest(queueConfig, { queue_config: settings }).queue_config,
  };
}
