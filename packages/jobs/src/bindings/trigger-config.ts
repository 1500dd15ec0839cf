import { duration, type Engine, EngineError, type JsonObject, type Trigger, z } from "@iii-ts/core";
import { checkName } from "@iii-ts/core/protocol";
import { optional, parseRequest } from "@iii-ts/core/worker";
import { type JobPolicy, policySettings } from "../policy.ts";

/** The `offline_retention` setting: how long a subscription collects with no worker holding it. */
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

/** iii's clients send these, and no setting here stands for them. */
const IGNORED_KEYS: readonly string[] = ["maxPriority", "visibilityTimeout", "delaySeconds", "backoffType"];

const givenKeys = [...new Set([...CAMEL_CASE.keys(), ...Object.keys(policySettings), ...IGNORED_KEYS])];
const sharedKeys = {
  condition_function_id: optional(z.string()),
  queue_config: optional(z.object(Object.fromEntries(givenKeys.map((key) => [key, z.unknown().optional()])))),
};
const queueConfig = z.object({ queue_config: z.object(policySettings) });
const wholeConfigs = new WeakMap<z.ZodType, z.ZodType>();

/** The keys that hold a name. A name may end in `*`, but whoever writes one probably means a pattern. */
const NAME_KEYS = ["topic", "scope", "key", "queue", "function_id"];

/** The settings that a `queue_config` gives, under their own names. */
function settingsIn(given: JsonObject): JsonObject {
  const settings: JsonObject = {};
  for (const [key, value] of Object.entries(given)) {
    const name = CAMEL_CASE.get(key) ?? key;
    if (value === null || value === undefined || IGNORED_KEYS.includes(key)) continue;
    if (name in settings)
      throw new EngineError("deserialization_error", `queue_config: ${name} is given in both spellings. Remove one.`);
    settings[name] = value;
  }
  // iii's name for standard is concurrent.
  if (typeof settings.type === "string")
    settings.type = settings.type.toLowerCase().replace(/^concurrent$/, "standard");
  return settings;
}

interface DurableTriggerConfig<Own> {
  own: Own;
  conditionId: string | undefined;
  policy: JobPolicy;
}

/** Reads the config of a trigger whose events are jobs. A key that is in neither `ownKeys` nor the shared ones is refused. */
export function parseDurableTrigger<Shape extends z.ZodRawShape>(
  engine: Engine,
  { trigger_type, function_id, config }: Trigger,
  ownKeys: z.ZodObject<Shape>,
  defaults: JobPolicy | ((own: z.output<z.ZodObject<Shape>>) => JobPolicy),
): DurableTriggerConfig<z.output<z.ZodObject<Shape>>> {
  if (!wholeConfigs.has(ownKeys)) wholeConfigs.set(ownKeys, ownKeys.extend(sharedKeys));
  const whole = wholeConfigs.get(ownKeys) as z.ZodObject<typeof sharedKeys>;
  const { condition_function_id, queue_config = {}, ...rest } = parseRequest(whole, config);
  const own = rest as z.output<z.ZodObject<Shape>>;
  const conditionId = condition_function_id || undefined;
  if (conditionId) checkName("condition function id", conditionId);
  const ignored = IGNORED_KEYS.filter((key) => (queue_config[key] ?? null) !== null).map(
    (key) => `queue_config.${key}`,
  );
  if (ignored.length > 0)
    engine.log.warn({ trigger_type, function_id, keys: ignored }, "A trigger's config has keys with no effect");
  const starred = NAME_KEYS.filter((key) => String((rest as JsonObject)[key]).endsWith("*"));
  if (starred.length > 0)
    engine.log.warn(
      { trigger_type, function_id, keys: starred },
      "A trigger takes no patterns: it matches only a name that itself ends in *",
    );
  const given = settingsIn(queue_config);
  const usual = typeof defaults === "function" ? defaults(own) : defaults;
  const policy = parseRequest(queueConfig, { queue_config: { ...usual, ...given } }).queue_config;
  // A state trigger's events are in a group per key, whatever its type.
  if (given.on_dead === "block" && policy.type !== "fifo" && trigger_type !== "state") {
    throw new EngineError(
      "deserialization_error",
      'queue_config.on_dead: Only a fifo trigger has an order to block. Add type: "fifo", or remove this.',
    );
  }
  return { own, conditionId, policy };
}
