import type { Backend } from "../engine/backends.ts";
import type { Guarantees } from "../guarantees.ts";
import { featuresLackedBy } from "../jobs/backend.ts";
import type { QueueAdapter } from "../queue/adapter.ts";
import type { AdapterKind } from "../registry/adapters.ts";
import type { StateAdapter } from "../state/adapter.ts";

export interface BackendReport extends Partial<Pick<Guarantees, "shared" | "location">> {
  kind: AdapterKind;
  adapter: string;
  survives: Guarantees["survives"];
  lacks: string[];
  /** All of the above and the adapter's notes, as sentences. */
  summary: string[];
}

const SURVIVAL: Record<Guarantees["survives"], string> = {
  "power-loss": "Acknowledged data survives a crash and power loss.",
  "process-kill": "Acknowledged data survives a crash, but the latest may not survive power loss.",
  nothing: "Nothing survives a restart.",
  unknown: "It does not say what survives a crash.",
};

function lacksOf({ kind, adapter }: Backend): string[] {
  if (kind === "queue") return featuresLackedBy(adapter as QueueAdapter);
  return (adapter as StateAdapter).transactional ? [] : ["transactions", "durable trigger events"];
}

/** What a backend guarantees and lacks. */
export function describeBackend(backend: Backend): BackendReport {
  const { kind, name, adapter } = backend;
  const { survives = "unknown", shared, location, notes = [] } = adapter.guarantees ?? {};
  const lacks = lacksOf(backend);
  const summary = [
    SURVIVAL[survives],
    ...(shared === undefined ? [] : [shared ? "Engines can share it." : "For one engine only."]),
    ...(lacks.length > 0 ? [`Lacks: ${lacks.join(", ")}.`] : []),
    ...notes,
  ];
  return { kind, adapter: name, survives, shared, location, lacks, summary };
}
