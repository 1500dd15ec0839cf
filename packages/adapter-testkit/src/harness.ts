import type { Engine } from "@iii-ts/core";

/** How the suite reaches the adapter under test. */
export interface Harness<Adapter> {
  /**
   * `namespace` matches `[a-z0-9-]+` and is new for each case. Opening it again reaches the same data.
   * The suite destroys what it opens.
   */
  open(context: { engine: Engine; namespace: string }): Adapter | Promise<Adapter>;
  /** Breaks the open adapters' connections to their backend, once. */
  disconnect?(): void | Promise<void>;
  /** How long a case waits for one thing to happen, such as a dead engine's lease to end. Default: 40 s. */
  patienceMs?: number;
}

export const DEFAULT_PATIENCE_MS = 40_000;
