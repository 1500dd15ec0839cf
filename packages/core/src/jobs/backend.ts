import { unsupported } from "../errors.ts";
import type { Inbox, QueueAdapter, QueueFeature } from "../queue/adapter.ts";

/** A queue adapter, or a state adapter's outbox, with the name that selected it. */
export interface QueueBackend {
  name: string;
  adapter: QueueAdapter;
}

const DESCRIPTIONS = {
  group: "FIFO order",
  blockGroup: "on_dead: block",
  runAt: "delayed jobs",
  priority: "priorities",
  dedupKey: "dedup keys",
  rateLimit: "rate limits",
  retry: "stored retries",
  routing: "routing by function",
  deadLetters: "listing, redriving or discarding dead letters",
  inspect: "counting jobs",
  control: "kept results, or finding, cancelling, pausing and purging jobs",
} as const;

export function honours({ adapter }: QueueBackend, feature: QueueFeature): boolean {
  return adapter.honours?.has(feature) ?? false;
}

export function requireFeature(backend: QueueBackend, feature: QueueFeature): void {
  if (!honours(backend, feature)) throw unsupported(backend.name, DESCRIPTIONS[feature]);
}

export function requirePart<Part extends "deadLetters" | "inspect" | "control">(
  { name, adapter }: QueueBackend,
  part: Part,
): NonNullable<QueueAdapter[Part]> {
  const found = adapter[part];
  if (!found) throw unsupported(name, DESCRIPTIONS[part]);
  return found;
}

/** The name that users know an inbox by. */
export function nameOf(inbox: Inbox): string {
  return "queue" in inbox ? inbox.queue : inbox.topic;
}

/** Ends the name of the queue that keeps exhausted jobs on an adapter with no dead letters. */
export const DEAD_TWIN_SUFFIX = ":dead";
