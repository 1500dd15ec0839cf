import type { QueueAdapter, QueueFeature } from "../queue/adapter.ts";
import type { StateAdapter } from "../state/adapter.ts";

export interface Adapters {
  state: StateAdapter;
  queue: QueueAdapter;
}

export type AdapterKind = keyof Adapters;

export type Lack = "transactional" | QueueFeature;

export interface AdapterSelection {
  name: string;
  config?: unknown;
}

/** Which of a state store's shards an adapter is. A store that is not sharded is the only one of 1. */
export interface ShardPlace {
  /** From 0. */
  index: number;
  count: number;
}

/** An open adapter, with the name that selected it. */
export interface Backend<Kind extends AdapterKind = AdapterKind> {
  kind: Kind;
  name: string;
  adapter: Adapters[Kind];
  /** Set for one shard of several. */
  shard?: ShardPlace;
}

/** A backend that a config selects, checked and not yet open. */
export interface PlannedBackend<Kind extends AdapterKind = AdapterKind> {
  kind: Kind;
  selection: AdapterSelection;
  /** Set for one shard of several. */
  shard?: ShardPlace;
  /** Absent if the adapter does not say. */
  lacks: readonly Lack[] | undefined;
  /** The command that is about to fill it. An adapter may then open it where it would refuse to start empty. */
  filledBy?: "migrate" | "import";
  open(): Promise<Backend<Kind>>;
}
