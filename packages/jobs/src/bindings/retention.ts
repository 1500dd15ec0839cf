import { type Engine, type InboxStats, inboxKey, type Subscription } from "@iii-ts/core";
import type { QueueBackend } from "@iii-ts/core/worker";
import { isEphemeral } from "../subscription-names.ts";

/** Time for workers to reconnect to an engine that just started, and for an engine to reach its backend again. */
const RECONNECT_GRACE_MS = 60_000;

/** Judges which subscriptions nobody has held for `offline_retention`. */
export class Retention {
  readonly #engine: Engine;
  readonly #isShared: boolean;
  readonly #retentionMs: number;
  readonly #graceEndsAt: number;
  /** The inboxes that were overdue at the last look. */
  #overdue = new Set<string>();
  #overdueBefore = new Set<string>();

  constructor(engine: Engine, backend: QueueBackend, retentionMs: number) {
    this.#engine = engine;
    this.#isShared = backend.adapter.guarantees?.shared ?? false;
    this.#retentionMs = retentionMs;
    this.#graceEndsAt = engine.clock.now() + Math.min(retentionMs, RECONNECT_GRACE_MS);
  }

  startSweep(): void {
    this.#overdueBefore = this.#overdue;
    this.#overdue = new Set();
  }

  /** A lasting subscription has to be overdue in two sweeps running, so that a clock's brief jump stops none. */
  isAbandoned(inbox: Subscription, { consumers, collecting, idleMs }: InboxStats): boolean {
    if (consumers > 0 || idleMs === undefined) return false;
    if (isEphemeral(inbox)) return !this.#isShared || idleMs >= RECONNECT_GRACE_MS;
    if (!collecting || idleMs < this.#retentionMs) return false;
    this.#overdue.add(inboxKey(inbox));
    return this.#overdueBefore.has(inboxKey(inbox)) && this.#engine.clock.now() >= this.#graceEndsAt;
  }
}
