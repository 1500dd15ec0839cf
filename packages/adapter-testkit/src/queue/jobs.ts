import type { Demand, NewJob, Outcome, PageRequest, Queue, Subscription } from "@iii-ts/core";

export const QUEUE: Queue = { queue: "orders" };
export const TOPIC: { topic: string } = { topic: "news" };
export const MAIL: Subscription = { ...TOPIC, subscription: "mail" };
export const AUDIT: Subscription = { ...TOPIC, subscription: "audit" };

export const ERROR = '{"code":"BOOM","message":"NOSCRIPT é","detail":[]}';
export const DONE: Outcome = { type: "done" };
export const DEAD: Outcome = { type: "dead", error: ERROR };
export const DEAD_BLOCKING: Outcome = { type: "dead", error: ERROR, blockGroup: true };
export const RELEASE: Outcome = { type: "release", interrupted: false };
export const INTERRUPTED: Outcome = { type: "release", interrupted: true };

export const AMPLE_BYTES = 2 ** 26;
export const AMPLE: Demand = { jobs: 50, bytes: AMPLE_BYTES };
export const WHOLE_PAGE: PageRequest = { limit: 1000, maxBytes: AMPLE_BYTES };

export function snoozeFor(ms: number): Outcome & { until: number } {
  return { type: "release", interrupted: false, until: Date.now() + ms };
}

export function retryIn(ms: number): Outcome & { type: "retry" } {
  return { type: "retry", at: Date.now() + ms, error: ERROR };
}

export function keepFor(ms: number): Outcome {
  return { type: "done", keep: { result: '{"rows":[]}', until: Date.now() + ms } };
}

/** A job for `QUEUE`, unless `fields` says otherwise. As from the engine, only those of a queue name a function. */
export function job(id: string, fields: Partial<NewJob> = {}): NewJob {
  const { to = QUEUE } = fields;
  const routing = "queue" in to ? { functionId: "work" } : {};
  return { to, id, body: JSON.stringify({ id }), enqueuedAt: Date.now(), ...routing, ...fields };
}

export function jobs(ids: readonly string[], fields: Partial<NewJob> = {}): NewJob[] {
  return ids.map((id) => job(id, fields));
}

export function idsOf(items: readonly { id: string }[]): string[] {
  return items.map(({ id }) => id);
}
