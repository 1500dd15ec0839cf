import { randomUUID } from "node:crypto";
import type { EnqueueResult } from "../calls/request.ts";
import type { Base } from "./base.ts";
import type { Callable, jobRequest } from "./functions.ts";
import { jobHandle, type KeptJob } from "./jobs.ts";

/** A job in a transaction, with the handle that the body gets before the commit. */
export class DraftedJob {
  /** It has an id only if the body asked for one, because a job that brings its own takes longer to hand over. */
  readonly request: ReturnType<typeof jobRequest> & { messageReceiptId?: string };
  /** A body may return it, and a workflow then stores it as JSON. */
  readonly handle: KeptJob & { toJSON(): object };
  /** To be set once the transaction has committed. */
  receipt: EnqueueResult | undefined;

  constructor(base: Base, definition: Callable<unknown, unknown>, request: ReturnType<typeof jobRequest>) {
    this.request = request;
    const current = (): KeptJob => jobHandle(base, definition, request.queue, this.receipt ?? this.#promise());
    const isDuplicate = (): boolean => this.receipt?.duplicate ?? false;
    this.handle = {
      get id() {
        return current().id;
      },
      queue: request.queue,
      get duplicate() {
        return isDuplicate();
      },
      get: () => current().get(),
      cancel: () => current().cancel(),
      result: (options) => current().result(options),
      toJSON: () => ({ id: current().id, queue: request.queue }),
    };
  }

  #promise(): EnqueueResult {
    this.request.messageReceiptId ??= randomUUID();
    return { messageReceiptId: this.request.messageReceiptId };
  }
}

/** A job of the commit that a transaction replays. */
export interface EarlierJob {
  queue: string;
  function_id: string;
  receipt: EnqueueResult;
}

/** Removes and gives the receipt of the first earlier job that went to the same queue and function. */
export function takeReceipt(earlier: EarlierJob[], { request }: DraftedJob): EnqueueResult | undefined {
  const index = earlier.findIndex((job) => job.queue === request.queue && job.function_id === request.function_id);
  return index < 0 ? undefined : earlier.splice(index, 1)[0]?.receipt;
}
