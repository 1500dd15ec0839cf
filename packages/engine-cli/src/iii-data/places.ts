import { findWorker } from "@iii-ts/core/worker";
import { isJsonObject, type JsonObject } from "@iii-ts/protocol";
import { currentAdapterName, isLocalAdapterOfIii } from "../compat/adapter-names.ts";

/** What one of iii's workers stores. */
export type Part = "state" | "streams" | "jobs";

/** Where iii would keep a part under a config: in a folder, or in the Redis that an adapter's settings name. */
export type Place = { part: Part } & ({ folder: string } | { redis: JsonObject });

const PART_BY_WORKER = new Map<unknown, Part>([
  ["iii-state", "state"],
  ["iii-stream", "streams"],
  ["iii-queue", "jobs"],
]);
const III_DEFAULT_FOLDER = "kv_store_data.db";

function placeOf(part: Part, adapter: unknown): Place[] {
  const selection: JsonObject = isJsonObject(adapter) ? adapter : { name: adapter ?? "file" };
  const name = currentAdapterName(String(selection.name ?? selection.class));
  const settings = isJsonObject(selection.config) ? selection.config : {};
  if (settings.inner_adapter) return placeOf(part, settings.inner_adapter);
  // iii's Redis queue stores nothing.
  if (name === "redis") return part === "jobs" ? [] : [{ part, redis: settings }];
  const isOnDisk =
    (name === "file" || isLocalAdapterOfIii(name)) && ![name, settings.store_method].includes("in_memory");
  return isOnDisk ? [{ part, folder: String(settings.file_path ?? III_DEFAULT_FOLDER) }] : [];
}

/** Takes the entries as the file has them, once their workers are loaded. No list means the default workers. */
export function placesOf(
  listed: readonly { name: string; config?: unknown }[] = [{ name: "iii-state" }, { name: "iii-queue" }],
): Place[] {
  return listed.flatMap(({ name, config }) => {
    const worker = findWorker(name);
    const part = PART_BY_WORKER.get(worker?.originalName ?? worker?.name);
    return part ? placeOf(part, isJsonObject(config) ? config.adapter : undefined) : [];
  });
}
