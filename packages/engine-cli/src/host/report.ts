import type { Backend, Engine, Guarantees, Logger, QueueAdapter, QueueFeature, StateAdapter } from "@iii-ts/core";

const SURVIVAL: Record<Guarantees["survives"], string> = {
  "power-loss": "Acknowledged data survives a crash and power loss.",
  "process-kill": "Acknowledged data survives a crash, but the latest may not survive power loss.",
  nothing: "Nothing survives a restart.",
  unknown: "It does not say what survives a crash.",
};

const QUEUE_FEATURES: Record<QueueFeature, string> = {
  group: "FIFO groups",
  blockGroup: "on_dead: block",
  runAt: "delayed jobs",
  priority: "priorities",
  dedupKey: "deduplication",
  rateLimit: "rate limits",
  retry: "stored retries",
  routing: "routing around absent functions",
};

const QUEUE_PARTS = { deadLetters: "dead-letter management", inspect: "counts", control: "job control" } as const;

function absent<Name extends string>(labels: Record<Name, string>, isPresent: (name: Name) => unknown): string[] {
  return (Object.keys(labels) as Name[]).filter((name) => !isPresent(name)).map((name) => labels[name]);
}

function lacksOf({ kind, adapter }: Backend): string[] {
  if (kind === "state")
    return (adapter as StateAdapter).transactional ? [] : ["transactions", "durable trigger events"];
  const queue = adapter as QueueAdapter;
  return [...absent(QUEUE_FEATURES, (name) => queue.honours?.has(name)), ...absent(QUEUE_PARTS, (name) => queue[name])];
}

function reportBackend(log: Logger, backend: Backend): void {
  const { kind, name, adapter } = backend;
  const { survives = "unknown", shared, location, notes = [] } = adapter.guarantees ?? {};
  const lacks = lacksOf(backend);
  const sentences = [
    `${kind === "state" ? "State" : "Queues"}: ${name} adapter${location ? ` (${location})` : ""}.`,
    SURVIVAL[survives],
    shared !== undefined && (shared ? "Engines can share it." : "For one engine only."),
    lacks.length > 0 && `Lacks: ${lacks.join(", ")}.`,
    ...notes,
  ];
  log.info({ report: { kind, adapter: name, survives, shared, location, lacks } }, sentences.filter(Boolean).join(" "));
}

/** Says where a running engine listens, then what each backend guarantees and lacks. */
export function reportStart(log: Logger, { addresses, backends }: Pick<Engine, "addresses" | "backends">): void {
  for (const address of addresses) log.info({ report: { address } }, `Listening on ${address}`);
  for (const backend of backends) reportBackend(log, backend);
}
