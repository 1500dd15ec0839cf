import type { Engine, QueueAdapter, StateAdapter } from "@iii-ts/core";
import type { QueueCapability, StateCapability } from "./capabilities.ts";
import type { Address } from "./proxy.ts";

export interface OpenContext {
  engine: Engine;
  /** Matches `[a-z0-9-]+` and is new for each case. Opening it again reaches the same data. */
  namespace: string;
  /** Where to connect: the harness's `address`, or a proxy in front of it. Absent if the harness has none. */
  address: Address;
}

/** How the suite reaches the adapter under test. */
export interface Harness<Adapter> {
  /** The suite destroys what it opens. */
  open(context: OpenContext): Adapter | Promise<Adapter>;
  /** The backend's TCP address. With it, the suite stalls and breaks links, in cases that run side by side. */
  address?(context: { namespace: string }): Address | Promise<Address>;
  /** Breaks the open adapters' connections to their backend, once. Default: resets the links to `address`. */
  disconnect?(): void | Promise<void>;
  /** How long a case waits for one thing to happen, such as a dead engine's lease to end. Default: 40 s. */
  patienceMs?: number;
}

export interface QueueHarness extends Harness<QueueAdapter> {
  /** Exactly what the adapter has. Without this, a case that needs what the adapter lacks is skipped as it runs. */
  capabilities?: readonly QueueCapability[];
}

export interface StateHarness extends Harness<StateAdapter> {
  /** Exactly what the adapter has. Without this, a case that needs what the adapter lacks is skipped as it runs. */
  capabilities?: readonly StateCapability[];
  /** The capabilities of a transactional adapter's outbox. Default: `FULL_QUEUE`, and the adapter's guarantees. */
  outbox?: readonly QueueCapability[];
}

export const DEFAULT_PATIENCE_MS = 40_000;
