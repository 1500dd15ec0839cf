import type { QueueTransport, TransportHost } from "../queue/transport/transport.ts";
import type { AdapterKind, AdapterSelection, Adapters, PlannedBackend } from "./kinds.ts";

/** The part of an `Engine` that is meant for adapters. */
export interface AdapterHost extends TransportHost {
  /** The folder that relative paths in the config start from. */
  readonly baseDir: string;
  /** Every backend that the config selects, in its order. */
  readonly plannedBackends: readonly PlannedBackend[];
  /** Calls a function. A transport delivers a message this way. */
  call<Result = unknown>(functionId: string, payload?: unknown): Promise<Result>;
  /** For a wrapping adapter: opens the one named by its `inner_adapter` setting. The wrapper destroys it. */
  openAdapter<Kind extends AdapterKind>(kind: Kind, selection: AdapterSelection | string): Promise<Adapters[Kind]>;
  /** As `openAdapter`, for a wrapper in the three-method shape around an adapter in that shape. */
  openTransport(selection: AdapterSelection | string): Promise<QueueTransport>;
}
