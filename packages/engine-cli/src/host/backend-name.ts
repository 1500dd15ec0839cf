import { describeShard } from "@iii-ts/core/adapter";
import type { BackendReport } from "@iii-ts/core/worker";

/** As `State: file adapter (./data).` */
export function describeBackendBriefly({ kind, adapter, shard, location }: Omit<BackendReport, "summary">): string {
  return `${kind === "state" ? "State" : "Queues"}${shard ? `, ${describeShard(shard)}` : ""}: ${adapter} adapter${location ? ` (${location})` : ""}.`;
}
