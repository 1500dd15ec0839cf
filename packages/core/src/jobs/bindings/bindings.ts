import type { Engine } from "../../engine/engine.ts";
import type { Peer } from "../../engine/peer.ts";
import type { Trigger, TriggerEnd } from "../../engine/trigger-table.ts";
import { notApplied } from "../../errors.ts";
import { logFailure } from "../../observe/throttled-warnings.ts";
import { type InboxStats, type Inspect, inboxKey, type Subscription } from "../../queue/adapter.ts";
import { Outstanding } from "../../timing/outstanding.ts";
import { ignore, settlesWithin } from "../../timing/promises.ts";
import { repeat } from "../../timing/repeat.ts";
import type { QueueBackend } from "../backend.ts";
import { functionIdOf, isEphemeral } from "../subscription-names.ts";
import { Binding, type BindingPlan } from "./binding.ts";

export interface BindingsOptions {
  engine: Engine;
  backend: QueueBackend;
  offlineRetentionMs: number;
  /** Whether a topic in this backend is this worker's to look after. */
  owns(topic: string): boolean;
  /** Undoes a plan's `announce`, unless the inbox is collecting again. */
  retract?(inbox: Subscription): Promise<void>;
}

const LONGEST_WAIT_MS = 5000;
const SWEEP_MS = 30_000;
/** Time for workers to reconnect to an engine that just started, and for an engine to reach its backend again. */
const RECONNECT_GRACE_MS = 60_000;

async function bounded(change: Promise<void>, problem: string): Promise<void> {
  if (!(await settlesWithin(change, LONGEST_WAIT_MS))) throw notApplied(problem);
}

/** The durable triggers of one backend. A binding is shared by the triggers that hold it, and outlives them. */
export class Bindings {
  readonly #options: BindingsOptions;
  readonly #bindings = new Map<string, { inbox: Subscription; binding: Binding }>();
  readonly #heldBy = new Map<Trigger, Binding>();
  readonly #changes = new Outstanding();
  readonly #holdsByOwner = new WeakMap<Peer, Outstanding>();
  #stopSweeping: () => void = ignore;
  #stopListening: (() => void) | undefined;

  constructor(options: BindingsOptions) {
    this.#options = options;
  }

  inboxes(): Subscription[] {
    return [...this.#bindings.values()].map(({ inbox }) => inbox);
  }

  owns(topic: string): boolean {
    return this.#options.owns(topic);
  }

  find(inbox: Subscription): Binding | undefined {
    return this.#bindings.get(inboxKey(inbox))?.binding;
  }

  /** Resolves once the binding is durably collecting. */
  hold(trigger: Trigger, plan: BindingPlan): Promise<void> {
    const binding = this.#bindingOf(plan.inbox);
    this.#heldBy.set(trigger, binding);
    const held = binding.hold(trigger, plan);
    this.#changes.add(held);
    const own = this.#holdsByOwner.get(trigger.owner) ?? new Outstanding();
    this.#holdsByOwner.set(trigger.owner, own);
    own.add(held);
    return held;
  }

  release(trigger: Trigger, end: TriggerEnd): void {
    const released = this.#heldBy.get(trigger)?.release(trigger, end);
    this.#heldBy.delete(trigger);
    if (released && end === "unregistered") this.#changes.add(released);
  }

  /** Does nothing if a trigger holds the binding, on this engine or another. The wait is bounded. */
  stopCollecting(inbox: Subscription): Promise<void> {
    return bounded(this.#bindingOf(inbox).stopCollecting(), "The binding's backend cannot be reached.");
  }

  /** A bounded wait for the triggers registered so far, or for those of one `owner`, to take effect. */
  whenCurrent(owner?: Peer): Promise<void> | undefined {
    const settled = (owner ? this.#holdsByOwner.get(owner) : this.#changes)?.settled();
    return settled && bounded(settled, "A trigger registered before this call is still waiting for the backend.");
  }

  /** Begins to stop the bindings that nobody has held for the retention time, and to restore the held ones. */
  serve(): void {
    const { engine, backend, offlineRetentionMs } = this.#options;
    const { inspect } = backend.adapter;
    if (!inspect) return;
    const graceEndsAt = engine.clock.now() + Math.min(offlineRetentionMs, RECONNECT_GRACE_MS);
    const sweep = (): Promise<void> => this.#sweep(inspect, engine.clock.now() >= graceEndsAt);
    // Only on a shared backend is there anything urgent to find: what another engine left or undid.
    const intervalMs = backend.adapter.guarantees?.shared ? SWEEP_MS : Math.max(SWEEP_MS, offlineRetentionMs / 100);
    const report = logFailure(engine.log, "Checking the stored triggers failed, and will be tried again");
    this.#stopSweeping = repeat(Math.min(offlineRetentionMs / 2, intervalMs), sweep, report, engine.clock);
    // Writes wait for this, or a backend that came back empty would take them and fire nothing.
    this.#stopListening = inspect.onReconnect?.(() => this.#changes.add(this.#restoreLost(inspect).catch(report)));
  }

  async drain(deadline: Promise<void>): Promise<void> {
    this.#stopSweeping();
    this.#stopListening?.();
    await Promise.all([...this.#bindings.values()].map(({ binding }) => binding.runner.drain(deadline)));
  }

  #bindingOf(inbox: Subscription): Binding {
    const found = this.find(inbox);
    if (found) return found;
    const { engine, backend, retract } = this.#options;
    const onUnused = (): void => void (this.find(inbox) === binding && this.#bindings.delete(inboxKey(inbox)));
    const binding: Binding = new Binding({ engine, backend, inbox, retract, onUnused });
    this.#bindings.set(inboxKey(inbox), { inbox, binding });
    return binding;
  }

  /** Restores the held bindings that the backend has lost, or that another engine has stopped. */
  async #restoreLost(inspect: Inspect): Promise<void> {
    const { lifecycle } = this.#options.engine;
    const checks = [...this.#bindings.values()].map(async ({ inbox, binding }) => {
      const isInForce = (): boolean => binding.isHeld && binding.isSettled && !lifecycle.isShuttingDown;
      if (isInForce() && !(await inspect.stats(inbox))?.collecting && isInForce()) await binding.restore();
    });
    await Promise.all(checks);
  }

  async #sweep(inspect: Inspect, isGraceOver: boolean): Promise<void> {
    const { engine, owns, retract } = this.#options;
    await this.#restoreLost(inspect);
    const stored = (await inspect.inboxes()).filter(
      (inbox): inbox is Subscription => "topic" in inbox && owns(inbox.topic),
    );
    for (const inbox of new Map([...stored, ...this.inboxes()].map((each) => [inboxKey(each), each])).values()) {
      if (this.find(inbox)?.isHeld) continue;
      const stats = await inspect.stats(inbox);
      if (engine.lifecycle.isShuttingDown) return;
      if (this.find(inbox)?.isHeld) continue;
      if (stats && this.#isAbandoned(inbox, stats, isGraceOver)) {
        await this.stopCollecting(inbox);
        if (isEphemeral(inbox)) continue;
        const fields = { topic: inbox.topic, function_id: functionIdOf(inbox), backlog: stats.waiting };
        engine.log.warn(
          fields,
          "A trigger had no worker for offline_retention, so it stopped collecting; its backlog is kept",
        );
      } else if (stats?.collecting === false) {
        // An engine may have died between stopping it and telling the writers.
        await retract?.(inbox);
      }
    }
  }

  #isAbandoned(inbox: Subscription, { consumers, collecting, idleMs }: InboxStats, isGraceOver: boolean): boolean {
    const { backend, offlineRetentionMs } = this.#options;
    if (consumers > 0 || idleMs === undefined) return false;
    if (isEphemeral(inbox)) return !backend.adapter.guarantees?.shared || idleMs >= RECONNECT_GRACE_MS;
    return collecting && isGraceOver && idleMs >= offlineRetentionMs;
  }
}
