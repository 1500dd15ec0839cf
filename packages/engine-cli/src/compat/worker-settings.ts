import { ConfigError, type JsonObject } from "@iii-ts/core";
import type { ConfigPath } from "@iii-ts/core/worker";
import { isJsonObject } from "@iii-ts/protocol";
import type { WorkerEntry } from "../entry/worker-entry.ts";
import { currentAdapterName, isLocalAdapterOfIii } from "./adapter-names.ts";

/** iii's configs often list these, whether or not they are used. A use of one that needs it fails with its own error. */
export const HOUSEKEEPING_WORKERS: ReadonlySet<string> = new Set([
  "configuration",
  "iii-engine-functions",
  "iii-http-functions",
  "iii-observability",
  "iii-telemetry",
  "modules::http_functions::HttpFunctionsModule",
  "modules::kv_server::KvServer",
  "modules::observability::OtelModule",
  "modules::telemetry::TelemetryModule",
]);

/** By worker, the paths of the settings that only iii needs. `*` stands for any key. */
export const SKIPPED_SETTINGS: Readonly<Record<string, string[][]>> = {
  "iii-state": [["save_interval_ms"]],
  "iii-queue": [["queue_configs", "*", "poll_interval_ms"]],
};

/** From the key in iii's adapter config to the key in `subscriber_defaults`. */
const LOCAL_TOPIC_KEYS = {
  max_attempts: "max_retries",
  backoff_ms: "backoff_ms",
  concurrency: "concurrency",
  mode: "type",
};
const RABBITMQ_TOPIC_KEYS = { max_attempts: "max_retries", prefetch_count: "concurrency", queue_mode: "type" };

export function topicKeysOf(adapter: string): Record<string, string> {
  if (adapter === "rabbitmq") return RABBITMQ_TOPIC_KEYS;
  return isLocalAdapterOfIii(adapter) ? LOCAL_TOPIC_KEYS : {};
}

const QUEUE_TYPES = new Map<unknown, string>([
  ["concurrent", "standard"],
  ["standard", "standard"],
  ["fifo", "fifo"],
]);

/** The entry's adapter, then each one that it wraps. */
function* adapterChain(selection: unknown, path: ConfigPath): Generator<[JsonObject, ConfigPath]> {
  if (!isJsonObject(selection)) return;
  yield [selection, path];
  const { config } = selection;
  if (isJsonObject(config)) yield* adapterChain(config.inner_adapter, [...path, "config", "inner_adapter"]);
}

function renameClass(entry: WorkerEntry, adapter: JsonObject, path: ConfigPath): void {
  if (!("class" in adapter) || "name" in adapter) return;
  adapter.name = adapter.class;
  delete adapter.class;
  entry.recordOrigin([...path, "name"], entry.pathInFile([...path, "class"]));
}

function setSubscriberDefault(entry: WorkerEntry, key: string, value: unknown, origin: ConfigPath): void {
  entry.settings.subscriber_defaults ??= {};
  const defaults = entry.settings.subscriber_defaults;
  if (!isJsonObject(defaults)) return;
  if ((defaults[key] ?? null) !== null) {
    throw new ConfigError(origin, `subscriber_defaults.${key} sets the same thing. Keep one of the two.`);
  }
  if (key === "type" && !QUEUE_TYPES.has(value))
    throw new ConfigError(origin, "Expected concurrent, standard or fifo.");
  defaults[key] = key === "type" ? QUEUE_TYPES.get(value) : value;
  entry.recordOrigin(["subscriber_defaults", key], origin);
}

function moveTopicDefaults(entry: WorkerEntry, { name, config }: JsonObject, path: ConfigPath): void {
  if (typeof name !== "string" || !isJsonObject(config)) return;
  for (const [theirs, ours] of Object.entries(topicKeysOf(currentAdapterName(name)))) {
    const value = config[theirs] ?? null;
    delete config[theirs];
    if (value !== null) setSubscriberDefault(entry, ours, value, entry.pathInFile([...path, "config", theirs]));
  }
}

function skip(block: unknown, [key = "", ...rest]: string[], unneeded: Set<string>): void {
  if (!isJsonObject(block)) return;
  if (rest.length > 0) {
    for (const inner of key === "*" ? Object.values(block) : [block[key]]) skip(inner, rest, unneeded);
  } else if (key in block) {
    delete block[key];
    unneeded.add(key);
  }
}

/** Rewrites what iii spells differently in a worker's settings. Adapters' names are translated as they are opened. */
export function translateWorkerSettings(entry: WorkerEntry, unneeded: Set<string>): void {
  for (const [adapter, path] of adapterChain(entry.settings.adapter, ["adapter"])) {
    renameClass(entry, adapter, path);
    if (entry.role === "iii-queue") moveTopicDefaults(entry, adapter, path);
  }
  for (const path of SKIPPED_SETTINGS[entry.role] ?? []) skip(entry.settings, path, unneeded);
}
