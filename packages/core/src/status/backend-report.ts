import type { AdapterKind, Backend, ShardPlace } from "../adapters/kinds.ts";
import type { QueueAdapter } from "../queue/adapter.ts";
import { DEAD_TWIN_SUFFIX, featuresLackedBy } from "../queue/features.ts";
import type { StateAdapter } from "../state/adapter.ts";
import type { Guarantees } from "../storage/guarantees.ts";

export interface BackendReport extends Partial<Pick<Guarantees, "shared" | "location" | "notes">> {
  kind: AdapterKind;
  adapter: string;
  /** Set for one shard of several. */
  shard?: ShardPlace;
  survives: Guarantees["survives"];
  lacks: string[];
  /** All of the above, as sentences. */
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

/** What goes differently without a refusal to say so. Whatever else a backend lacks is refused where it is asked for. */
function effectsOf({ kind, adapter }: Backend): string[] {
  if (kind === "state") {
    if ((adapter as StateAdapter).transactional) return [];
    return [
      "Undelivered trigger events and their dead letters are lost when the engine stops, and a trigger misses changes until its worker is back.",
      "Versions, lifetimes, scans and schedules are refused.",
    ];
  }
  const { honours, deadLetters } = adapter as QueueAdapter;
  return [
    !honours?.has("retry") && "A job holds a slot between its attempts, and a restart forgets their count.",
    !honours?.has("routing") && "A job whose function is absent holds a slot.",
    !deadLetters && `A job that runs out of attempts goes to the queue NAME${DEAD_TWIN_SUFFIX}.`,
  ].filter((effect) => effect !== false);
}

function sharingOf({ kind, adapter }: Backend, isShared: boolean): string {
  if (!isShared) return "For one engine only.";
  if (kind === "queue" || (adapter as StateAdapter).transactional) return "Engines can share it.";
  return "Engines can share its values, but a trigger misses the writes of other engines.";
}

/** What a backend guarantees and lacks. */
export function describeBackend(backend: Backend): BackendReport {
  const { kind, name, adapter, shard } = backend;
  const { survives = "unknown", shared, location, notes } = adapter.guarantees ?? {};
  const lacks = lacksOf(backend);
  const summary = [
    SURVIVAL[survives],
    ...(shared === undefined ? [] : [sharingOf(backend, shared)]),
    ...(lacks.length > 0 ? [`Lacks: ${lacks.join(", ")}.`] : []),
    ...effectsOf(backend),
    ...(notes ?? []),
  ];
  return { kind, adapter: name, shard, survives, shared, location, notes, lacks, summary };
}
