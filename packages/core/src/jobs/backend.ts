import { unsupported } from "../errors.ts";
import type { Inbox, QueueAdapter, QueueFeature } from "../queue/adapter.ts";

/** A queue adapter, or a state adapter's outbox, with the name that selected it. */
export interface QueueBackend {
  name: string;
  adapter: QueueAdapter;
}

const FEATURES: Record<QueueFeature, string> = {
  group: "FIFO groups",
  blockGroup: "on_dead: block",
  runAt: "delayed jobs",
  priority: "priorities",
  dedupKey: "deduplication",
  rateLimit: "rate limits",
  retry: "stored retries",
  routing: "routing around absent functions",
};

const PARTS = { deadLetters: "dead-letter management", inspect: "counts", control: "job control" } as const;

export function featuresLackedBy(adapter: QueueAdapter): string[] {
  const features = Object.entries(FEATURES).filter(([name]) => !adapter.honours?.has(name as QueueFeature));
  const parts = Object.entries(PARTS).filter(([name]) => !adapter[name as keyof typeof PARTS]);
  return [...features, ...parts].map(([, label]) => label);
}

export function honours({ adapter }: QueueBackend, feature: QueueFeature): boolean {
  return adapter.honours?.has(feature) ?? false;
}

export function requireFeature(backend: QueueBackend, feature: QueueFeature): void {
  if (!honours(backend, feature)) throw unsupported(backend.name, FEATURES[feature]);
}

export function requirePart<Part extends keyof typeof PARTS>(
  { name, adapter }: QueueBackend,
  part: Part,
): NonNullable<QueueAdapter[Part]> {
  const found = adapter[part];
  if (!found) throw unsupported(name, PARTS[part]);
  return found;
}

/** The name that users know an inbox by. */
export function nameOf(inbox: Inbox): string {
  return "queue" in inbox ? inbox.queue : inbox.topic;
}

/** Ends the name of the queue that keeps exhausted jobs on an adapter with no dead letters. */
export const DEAD_TWIN_SUFFIX = ":dead";
