import { EngineError, exceedsBytes, unsupported } from "@iii-ts/protocol";
import type { NewJob, QueueAdapter, QueueFeature } from "./adapter.ts";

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
  debounce: "debouncing",
  snooze: "stored snoozes",
  rateLimit: "rate limits",
  perKey: "limits by key",
  history: "job history",
  retry: "stored retries",
  routing: "routing around absent functions",
};

export const EVERY_FEATURE: ReadonlySet<QueueFeature> = new Set(Object.keys(FEATURES) as QueueFeature[]);
/** A job store has these only if it says so. */
export const OPT_IN_FEATURES: readonly QueueFeature[] = ["debounce", "snooze", "perKey", "history"];

const PARTS = { deadLetters: "dead-letter management", inspect: "counts", control: "job control" } as const;

export function featuresLackedBy(adapter: QueueAdapter): string[] {
  const features = Object.entries(FEATURES).filter(([name]) => !adapter.honours?.has(name as QueueFeature));
  const parts = Object.entries(PARTS).filter(([name]) => !adapter[name as keyof typeof PARTS]);
  return [...features, ...parts].map(([, label]) => label);
}

/** A stand-in for an adapter that is not open, to check settings against, if it has said what it lacks. */
export function promisedBy(
  planned: { selection: { name: string }; lacks?: readonly string[] } | undefined,
): QueueBackend | undefined {
  if (!planned?.lacks) return undefined;
  const features = [...EVERY_FEATURE].filter((feature) => !planned.lacks?.includes(feature));
  return {
    name: planned.selection.name,
    adapter: { honours: new Set(features) } as Partial<QueueAdapter> as QueueAdapter,
  };
}

export function honours({ adapter }: QueueBackend, feature: QueueFeature): boolean {
  return adapter.honours?.has(feature) ?? false;
}

export function requireFeature(backend: QueueBackend, feature: QueueFeature): void {
  if (!honours(backend, feature)) throw unsupported(backend.name, FEATURES[feature]);
}

/** Gives a job as this backend can take it, or throws what it lacks. The job may have been made for another. */
export function fitTo(backend: QueueBackend, job: NewJob, now: number): NewJob {
  const limit = backend.adapter.limits?.bodyBytes;
  if (limit !== undefined && exceedsBytes(job.body, limit)) {
    throw new EngineError(
      "VALUE_TOO_LARGE",
      `The payload is ${Buffer.byteLength(job.body)} bytes, and the "${backend.name}" adapter's limit is ${limit}.`,
    );
  }
  for (const feature of ["group", "priority", "dedupKey"] as const) if (job[feature]) requireFeature(backend, feature);
  if (job.debounceKey) requireFeature(backend, "debounce");
  if (!job.runAt || honours(backend, "runAt")) return job;
  if (job.runAt > now) requireFeature(backend, "runAt");
  return { ...job, runAt: undefined };
}

export function requirePart<Part extends keyof typeof PARTS>(
  { name, adapter }: QueueBackend,
  part: Part,
): NonNullable<QueueAdapter[Part]> {
  const found = adapter[part];
  if (!found) throw unsupported(name, PARTS[part]);
  return found;
}

/** Ends the name of the queue that keeps exhausted jobs on an adapter with no dead letters. */
export const DEAD_TWIN_SUFFIX = ":dead";
