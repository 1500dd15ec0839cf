import { isJsonObject } from "@iii-ts/protocol";
import { WorkerEntry } from "../entry/worker-entry.ts";
import { loadWorker } from "../packages/workers.ts";
import { currentAdapterName } from "./adapter-names.ts";

function adapterNameOf({ settings: { adapter } }: WorkerEntry): unknown {
  const name = isJsonObject(adapter) ? adapter.name : adapter;
  return typeof name === "string" ? currentAdapterName(name) : name;
}

/**
 * iii's cron worker stands alone, with an adapter for its locks. Ours keeps its schedules with a state worker.
 * So the cron adapter is dropped where state is at least as widely shared, and otherwise gets a state entry of its own.
 */
export async function settleCron(entries: WorkerEntry[], baseDir: string, unneeded: Set<string>): Promise<void> {
  for (const cron of entries.filter((entry) => entry.role === "iii-cron")) {
    const name = adapterNameOf(cron);
    const isLocal = !name || name === "kv";
    const state = entries.find((entry) => entry.role === "iii-state");
    const isOwnStore = !isLocal && !(state && name === adapterNameOf(state));
    if (!state || isOwnStore) {
      const config = isOwnStore ? { adapter: cron.settings.adapter, ...(state && { scopes: [] }) } : {};
      const added = new WorkerEntry(await loadWorker("iii-state", baseDir), config);
      added.recordOrigin([], cron.pathInFile(isLocal ? [] : ["adapter"]));
      entries.push(added);
    }
    if (name && !isOwnStore) unneeded.add("iii-cron's adapter");
    delete cron.settings.adapter;
  }
}
