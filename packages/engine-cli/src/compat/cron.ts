import { ConfigError } from "@iii-ts/core";
import { isJsonObject } from "@iii-ts/protocol";
import { WorkerEntry } from "../entry/worker-entry.ts";
import { loadWorker } from "../packages/workers.ts";
import { currentAdapterName } from "./adapter-names.ts";

function adapterNameOf({ settings: { adapter } }: WorkerEntry): unknown {
  const name = isJsonObject(adapter) ? adapter.name : adapter;
  return typeof name === "string" ? currentAdapterName(name) : name;
}

/**
 * iii's cron worker stands alone, with an adapter for its locks. Ours keeps its schedules with the first state worker.
 * So one is added if none is listed, and the cron adapter is dropped where state is at least as widely shared.
 */
export async function settleCron(entries: WorkerEntry[], baseDir: string, unneeded: Set<string>): Promise<void> {
  for (const cron of entries.filter((entry) => entry.role === "iii-cron")) {
    const name = adapterNameOf(cron);
    const isLocal = !name || name === "kv";
    const state = entries.find((entry) => entry.role === "iii-state");
    if (!state) {
      const added = new WorkerEntry(
        await loadWorker("iii-state", baseDir),
        isLocal ? {} : { adapter: cron.settings.adapter },
      );
      added.recordOrigin([], cron.pathInFile(isLocal ? [] : ["adapter"]));
      entries.push(added);
    } else if (!isLocal && name !== adapterNameOf(state)) {
      throw new ConfigError(
        cron.pathInFile(["adapter"]),
        "Schedules are kept by iii-state's adapter, and are shared when that is. Set the adapter there, and remove this one.",
      );
    }
    if (name && (state || isLocal)) unneeded.add("iii-cron's adapter");
    delete cron.settings.adapter;
  }
}
