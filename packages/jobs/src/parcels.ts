import type { Consumer, Engine, Inbox, Job, Outcome, QueueAdapter } from "@iii-ts/core";
import { isRefusal, LIMITS, recoveryDelayMs, toErrorBody } from "@iii-ts/core/protocol";
import { Inflow } from "./flow/inflow.ts";

// A parcel is a stored job that carries other jobs to the queue worker, which may be down or may refuse them.

const CONCURRENCY = 256;
/** How long a job that no entry of this engine takes is offered to the others, which may have a newer config. */
const OFFER_MS = 30_000;

/** Where parcels wait, and the engine that hands them over. */
export interface ParcelSite {
  engine: Engine;
  outbox: QueueAdapter;
}

/** `handOver` never rejects. */
export async function serveParcels(
  { engine, outbox }: ParcelSite,
  inbox: Inbox,
  handOver: (parcel: Job) => Promise<Outcome>,
): Promise<Consumer> {
  const inflow = new Inflow(engine);
  const consumer = await inflow.subscribe(outbox, inbox, (parcel) => {
    inflow.add(parcel.body.length);
    return handOver(parcel).finally(() => inflow.remove(parcel.body.length));
  });
  consumer.want({ jobs: CONCURRENCY, bytes: LIMITS.messageBytes });
  return consumer;
}

export function isFinalRefusal({ engine, outbox }: ParcelSite, parcel: Job, error: unknown): boolean {
  if (!isRefusal(error)) return false;
  const mayFitElsewhere = error.code === "QUEUE_NOT_FOUND" && outbox.guarantees?.shared;
  return !mayFitElsewhere || Math.abs(engine.clock.now() - parcel.enqueuedAt) >= OFFER_MS;
}

/** A parcel outlasts a backend's failures, and a refusal makes it a dead letter. */
export function afterFailedHandOver(site: ParcelSite, parcel: Job, cause: unknown): Outcome {
  const error = JSON.stringify(toErrorBody(cause));
  if (isFinalRefusal(site, parcel, cause)) return { type: "dead", error };
  return { type: "retry", at: site.engine.clock.now() + recoveryDelayMs(parcel.attempts + 1), error };
}
