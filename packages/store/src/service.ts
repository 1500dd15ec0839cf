import type { FullQueueAdapter, JsonText } from "@iii-ts/core";
import type { Service } from "@iii-ts/core/worker";
import type { Applied, Mutation } from "./mutation.ts";

/** The store that has the workers' records. `DurableStore` is one worker's view of it. */
export interface KeptStore {
  readonly adapterName: string;
  readonly outbox: FullQueueAdapter;
  submit<T>(mutation: Mutation<T>): Promise<Applied<T>>;
  list(scope: string, prefix: string): AsyncIterable<{ key: string; value: JsonText }>;
}

export interface StoreService {
  /** Gives nothing until every worker has started, or if no state adapter has transactions. */
  store(tag?: string): KeptStore | undefined;
  /** Whether a scope of the users' state is in that store, under any count of shards. */
  holds(scope: string, tag?: string): boolean;
}

export const STORE_SERVICE: Service<StoreService> = { name: "durable store", providedBy: "iii-state" };
