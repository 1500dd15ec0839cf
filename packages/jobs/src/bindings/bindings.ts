import {
  type Engine,
  type Inspect,
  inboxKey,
  notApplied,
  type Subscription,
  type Trigger,
  type TriggerEnd,
} from "@iii-ts/core";
import { keepTrying, settlesWithin } from "@iii-ts/core/protocol";
import { logFailure, Outstanding, type Peer, type QueueBackend, repeat } from "@iii-ts/core/worker";
import { offersOf } from "../running/offers.ts";
import { functionIdOf, isEphemeral, originOf } from "../subscription-names.ts";
import { Asides, SHARING_POLL_MS } from "./asides.ts";
import { Binding, isOutOfConsumers } from "./binding.ts";
import { type BindingPlan, identityOf } from "./binding-plan.ts";
import { Holders } from "./holders.ts";
import { Retention } from "./retention.ts";

interface BindingsOptions {
  engine: Engine;
  backend: QueueBackend;
  offlineRetentionMs: number;
  /** Whether a topic in this backend is this worker's to look after. */
  owns(topic: string): boolean;
  /** Undoes a plan's `announce`, unless the inbox is collecting again. */
  retract?(inbox: Subscription): Promise<void>;
  /** Looks for the triggers that other engines have added to the same functions. It is polled on a shared backend. */
  follow?(): Promise<void>;
}

const LONGEST_WAIT_MS = 5000;
const SWEEP_MS = 30_000;

async function bounded(change: Promise<void>, problem: string): Promise<void> {
  if (!(await settlesWithin(change, LONGEST_WAIT_MS))) throw notApplied(problem);
}

/** The durable triggers of one backend. A binding is shared by the triggers that hold it, and outlives them. */
export class Bindings {
  readonly asides: Asides;
  readonly #options: BindingsOptions;
  readonly #holders: Holders;
  readonly #bindings = new Map<string, Binding>();
  readonly #heldBy = new Map<Trigger, Map<Binding, BindingPlan>>();
  readonly #changes = new Outstanding();
  readonly #holdsByOwner = new WeakMap<Peer, Outstanding>();
  /** Each ends one background task. */
  readonly #stops: ((() => void) | undefined)[] = [];

  constructor(options: BindingsOptions) {
    this.#options = options;
    this.#holders = new Holders(options.engine);
    this.asides = new Asides(options.engine, options.backend, this.#holders);
    offersOf(options.engine).triggerWaits.push((peer) => this.whenCurrent(peer));
  }

  inboxes(): Subscription[] {
    return [...this.#bindings.values()].map(({ inbox }) => inbox);
  }

  owns(topic: string): boolean {
    return this.#options.owns(topic);
  }

  find(inbox: Subscription): Binding | undefined {
    return this.#bindings.get(inboxKey(inbox));
  }

  /** Resolves once the subscription is durably collecting. A trigger may hold several, and again with a new policy. */
  hold(trigger: Trigger, plan: BindingPlan): Promise<void> {
    const { inbox } = plan;
    const binding = this.#bindingOf(inbox);
    const held = this.#heldBy.get(trigger) ?? new Map();
    if (held.get(binding)?.policy === plan.policy) return binding.whenSettled();
    this.#heldBy.set(trigger, held.set(binding, plan));
    const target = isEphemeral(inbox) ? plan.target : this.#holders.add(trigger, identityOf(plan), plan.target);
    return this.#track(trigger, binding.hold(trigger, { ...plan, target }));
  }

  /** Repeats a step of a trigger's registration until it succeeds, is refused or is no longer wanted. `whenCurrent` waits for it. */
  async prepare(trigger: Trigger, step: () => Promise<unknown>, isWanted: () => boolean): Promise<void> {
    const { log, lifecycle } = this.#options.engine;
    const report = logFailure(log, "A trigger waits for the backend", { function_id: trigger.function_id });
    let refusal: unknown;
    const attempt = (): Promise<unknown> =>
      step().catch((error: unknown) => {
        if (!isOutOfConsumers(error)) throw error;
        refusal = error;
      });
    await this.#track(
      trigger,
      keepTrying(attempt, () => isWanted() && lifecycle.phase !== "stopped", report),
    );
    if (refusal) throw refusal;
  }

  release(trigger: Trigger, end: TriggerEnd): void {
    for (const [binding, plan] of this.#heldBy.get(trigger) ?? []) {
      this.#holders.delete(trigger, identityOf(plan));
      const released = binding.release(trigger, end);
      if (released && end === "unregistered" && !isEphemeral(plan.inbox)) this.#changes.add(released);
    }
    this.#heldBy.delete(trigger);
  }

  /** Does nothing if a trigger holds the subscription, on this engine or another. The wait is bounded. */
  stopCollecting(inbox: Subscription): Promise<void> {
    return bounded(this.#bindingOf(inbox).stopCollecting(), "The binding's backend cannot be reached.");
  }

  /** A bounded wait for the triggers registered so far, or for those of one `owner`, to take effect. */
  whenCurrent(owner?: Peer): Promise<void> | undefined {
    const settled = (owner ? this.#holdsByOwner.get(owner) : this.#changes)?.settled();
    return settled && bounded(settled, "A trigger registered before this call is still waiting for the backend.");
  }

  /** Begins to stop the subscriptions that nobody has held for the retention time, and to restore the held ones. */
  serve(): void {
    const { engine, backend, offlineRetentionMs, follow } = this.#options;
    const { inspect } = backend.adapter;
    if (!inspect) return;
    const retention = new Retention(engine, backend, offlineRetentionMs);
    const sweep = (): Promise<void> => this.#sweep(inspect, retention);
    // Only on a shared backend is there anything urgent to find: what another engine left or undid.
    const intervalMs = backend.adapter.guarantees?.shared ? SWEEP_MS : Math.max(SWEEP_MS, offlineRetentionMs / 200);
    const report = logFailure(engine.log, "Checking the stored triggers failed, and will be tried again");
    this.#stops.push(repeat(Math.min(offlineRetentionMs / 4, intervalMs), sweep, report, engine.clock));
    if (follow && backend.adapter.guarantees?.shared) this.#stops.push(repeat(SHARING_POLL_MS, follow, report));
    // Writes wait for this, or a backend that came back empty would take them and fire nothing.
    this.#stops.push(inspect.onReconnect?.(() => this.#changes.add(this.#restoreLost(inspect).catch(report))));
  }

  async drain(deadline: Promise<void>): Promise<void> {
    for (const stop of this.#stops) stop?.();
    await Promise.all([...this.#bindings.values()].map(({ runner }) => runner.drain(deadline)));
  }

  #track({ owner }: Trigger, change: Promise<void>): Promise<void> {
    this.#changes.add(change);
    const own = this.#holdsByOwner.get(owner) ?? new Outstanding();
    this.#holdsByOwner.set(owner, own);
    own.add(change);
    return change;
  }

  #bindingOf(inbox: Subscription): Binding {
    const found = this.find(inbox);
    if (found) return found;
    const { engine, backend, retract } = this.#options;
    const onUnused = (): void => void (this.find(inbox) === binding && this.#bindings.delete(inboxKey(inbox)));
    const binding: Binding = new Binding({ engine, backend, inbox, asides: this.asides, retract, onUnused });
    this.#bindings.set(inboxKey(inbox), binding);
    return binding;
  }

  /** Restores the held subscriptions that the backend has lost, or that another engine has stopped. */
  async #restoreLost(inspect: Inspect): Promise<void> {
    const { lifecycle } = this.#options.engine;
    const checks = [...this.#bindings.values()].map(async (binding) => {
      const isInForce = (): boolean => binding.isHeld && binding.isSettled && !lifecycle.isShuttingDown;
      if (isInForce() && !(await inspect.stats(binding.inbox))?.collecting && isInForce()) await binding.restore();
    });
    await Promise.all(checks);
  }

  async #sweep(inspect: Inspect, retention: Retention): Promise<void> {
    const { engine, owns, retract } = this.#options;
    await this.#restoreLost(inspect);
    retention.startSweep();
    const stored = (await inspect.inboxes()).filter(
      (inbox): inbox is Subscription => "topic" in inbox && owns(originOf(inbox).topic),
    );
    for (const inbox of new Map([...stored, ...this.inboxes()].map((each) => [inboxKey(each), each])).values()) {
      if (this.find(inbox)?.isHeld) continue;
      const stats = await inspect.stats(inbox);
      if (engine.lifecycle.isShuttingDown) return;
      if (this.find(inbox)?.isHeld) continue;
      if (stats && retention.isAbandoned(inbox, stats)) {
        await this.stopCollecting(inbox);
        if (isEphemeral(inbox)) continue;
        const fields = { topic: originOf(inbox).topic, function_id: functionIdOf(inbox), backlog: stats.waiting };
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
}
