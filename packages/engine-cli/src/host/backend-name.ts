import type { BackendReport } from "@iii-ts/core/worker";

/** As `State: file adapter (./data).` */
export function describeBackendBriefly({ kind, adapter, location }: Omit<BackendReport, "summary">): string {
  return `${kind === "state" ? "State" : "Queues"}: ${adapter} adapter${location ? ` (${location})` : ""}.`;
}
