import { type Engine, EngineError, type NewJob, type Receipt, type Receipts, type TraceContext } from "@iii-ts/core";
import { notConfigured } from "@iii-ts/core/protocol";
import type { Service } from "@iii-ts/core/worker";

/** What the queue worker offers to workers that commit a job first and hand it over later. */
export interface JobProducer {
  /** Checks a request as `engine::queue::enqueue` would, and stores nothing. */
  prepareJob(request: unknown, trace: TraceContext): NewJob;
  /** Checks a request as `iii::durable::publish` would, and stores nothing. */
  prepareMessage(request: unknown, trace: TraceContext): NewJob;
  submit(jobs: readonly NewJob[]): Promise<Receipts>;
}

export const JOB_PRODUCER: Service<JobProducer> = { name: "job producer", providedBy: "iii-queue" };

/** For a call that asks for a job. Without a queue worker, it fails as an enqueue would. */
export function producerOf(engine: Engine): JobProducer {
  const producer = engine.services.find(JOB_PRODUCER);
  if (producer) return producer;
  throw new EngineError("enqueue_error", notConfigured(JOB_PRODUCER.providedBy));
}

/** A receipt as callers get it. */
export function publicReceipt({ id, isDuplicate }: Receipt): { messageReceiptId: string; duplicate?: true } {
  return isDuplicate ? { messageReceiptId: id, duplicate: true } : { messageReceiptId: id };
}
