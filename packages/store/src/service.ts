import type { CallContext, FullQueueAdapter, JsonObject, JsonText, Key, ScanRequest } from "@iii-ts/core";
import type { Service } from "@iii-ts/core/worker";
import type { Applied, AppliedWith, Mutation, MutationWith } from "./mutation.ts";

/** The store that has the workers' records. `DurableStore` is one worker's view of it. */
export interface KeptStore {
  readonly adapterName: string;
  readonly outbox: FullQueueAdapter;
  submit<T>(mutation: Mutation<T>): Promise<Applied<T>>;
  list(scope: string, prefix: string): AsyncIterable<{ key: string; value: JsonText }>;
  scan(scope: string, request: ScanRequest): Promise<RecordPage>;
}

/** `after` continues the scan, and is absent at its end. */
export interface RecordPage {
  entries: { key: string; value: JsonText }[];
  after?: string;
}

/** A request of `state::transaction` that has been checked. */
export interface PreparedTransaction {
  keys: readonly Key[];
  commit<T>(mutation: MutationWith<T>): Promise<AppliedWith<T>>;
}

export interface StoreService {
  /** Gives nothing until every worker has started, or if no state adapter has transactions. */
  store(tag?: string): KeptStore | undefined;
  /** Whether a scope of the users' state is in that store, under any count of shards. */
  holds(scope: string, tag?: string): boolean;
  /** Whether records with different tags may be in different stores. */
  isSharded(): boolean;
  prepare(request: unknown, context: CallContext, tag?: string): PreparedTransaction;
  mark(key: Key, functionId: string, metadata: JsonObject): Promise<void>;
}

export const STORE_SERVICE: Service<StoreService> = { name: "durable store", providedBy: "iii-state" };
