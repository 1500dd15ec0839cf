import type { FullQueueAdapter, JsonText, NewJob } from "@iii-ts/core";
import { type Engine, oncePerEngine } from "@iii-ts/core/worker";
import type { Applied, Mutation } from "./mutation.ts";

/** The store that has the workers' records. `DurableStore` is one worker's view of it. */
export interface KeptStore {
  readonly adapterName: string;
  readonly outbox: FullQueueAdapter;
  submit<T>(mutation: Mutation<T>): Promise<Applied<T>>;
  list(scope: string, prefix: string): AsyncIterable<{ key: string; value: JsonText }>;
  /** Wraps a job for a named queue or a topic, so that committing it hands it to the queue worker. */
  outgoing(job: NewJob): NewJob;
}

/** The state worker provides it. */
export interface StoreService {
  /** Set once every worker has started, unless no state adapter has transactions. */
  store: KeptStore | undefined;
  /** Whether a scope of the users' state is in that store. */
  holds(scope: string): boolean;
}

export const storeServiceOf: (engine: Engine) => StoreService = oncePerEngine(() => ({
  store: undefined,
  holds: () => false,
}));
