import { type AdapterKind, type AdapterSelection, ConfigError } from "@iii-ts/core";
import { isJsonObject } from "@iii-ts/protocol";

const OLD_CLASSES = new Map([
  ["modules::state::adapters::KvStore", "kv"],
  ["modules::state::adapters::RedisAdapter", "redis"],
  ["modules::state::adapters::Bridge", "bridge"],
  ["modules::cron::KvCronAdapter", "kv"],
  ["modules::cron::RedisCronAdapter", "redis"],
  ["modules::queue::BuiltinQueueAdapter", "builtin"],
  ["modules::queue::RedisAdapter", "redis"],
  ["modules::event::RedisAdapter", "redis"],
  ["modules::queue::RabbitMQAdapter", "rabbitmq"],
  ["modules::queue::adapters::Bridge", "bridge"],
  ["modules::pubsub::LocalAdapter", "local"],
  ["modules::pubsub::RedisAdapter", "redis"],
  ["modules::stream::adapters::KvStore", "kv"],
  ["modules::stream::adapters::RedisAdapter", "redis"],
  ["modules::stream::adapters::Bridge", "bridge"],
  ["modules::streams::adapters::KvStore", "kv"],
  ["modules::streams::adapters::RedisAdapter", "redis"],
]);

/** iii has one local adapter with two `store_method`s. Its tutorials also use those as adapter names. */
export const STORE_METHODS = new Map([
  ["file_based", "file"],
  ["in_memory", "memory"],
]);

export const LOCAL_ADAPTERS = ["kv", "builtin", ...STORE_METHODS.keys()];

export const OBSOLETE_KEYS = ["save_interval_ms", "poll_interval_ms"];

export function currentAdapterName(name: string): string {
  return OLD_CLASSES.get(name) ?? name;
}

export function oldClassesOf(name: string, kind: AdapterKind): string[] {
  return [...OLD_CLASSES.keys()].filter((old) => old.startsWith(`modules::${kind}::`) && OLD_CLASSES.get(old) === name);
}

export function isLocalAdapterOfIii(name: string): boolean {
  return LOCAL_ADAPTERS.includes(name);
}

function chooseStore(name: string, storeMethod: unknown): string {
  const named = STORE_METHODS.get(name);
  if (storeMethod === undefined || storeMethod === null) return named ?? "file";
  const store = typeof storeMethod === "string" && STORE_METHODS.get(storeMethod);
  if (!store) throw new ConfigError(["config", "store_method"], "Expected file_based or in_memory.");
  if (named && named !== store) {
    throw new ConfigError(["config", "store_method"], `This contradicts the adapter's name, ${name}. Change one.`);
  }
  return store;
}

/** Turns iii's spelling of an adapter into ours. Keys that have no effect here are added to `unneeded`. */
export function translateAdapter(selection: AdapterSelection, unneeded: Set<string>): AdapterSelection {
  const name = currentAdapterName(selection.name);
  const given = selection.config ?? {};
  if (name === "rabbitmq" && isJsonObject(given) && "priority_field" in given) {
    const { priority_field: _, ...config } = given;
    unneeded.add("rabbitmq's priority_field");
    return { name, config };
  }
  if (!isLocalAdapterOfIii(name)) return { ...selection, name };
  if (!isJsonObject(given)) throw new ConfigError(["config"], "Expected a block of settings, such as store_method.");

  const { store_method: storeMethod, ...config } = given;
  const store = chooseStore(name, storeMethod);
  for (const key of store === "memory" ? [...OBSOLETE_KEYS, "file_path"] : OBSOLETE_KEYS) {
    if (key in config) unneeded.add(key);
    delete config[key];
  }
  const unknownKey = Object.keys(config).find((key) => key !== "file_path");
  if (unknownKey !== undefined) {
    throw new ConfigError(["config", unknownKey], "Unknown key. Allowed keys: store_method, file_path.");
  }
  return { name: store, config };
}
