import type { Engine, Subscription, Trigger } from "@iii-ts/core";
import type { Peer } from "@iii-ts/core/worker";
import type { JobTarget } from "../running/plan.ts";
import { functionIdOf } from "../subscription-names.ts";

type Replicas = Map<Trigger, JobTarget>;

/** Which of this engine's workers hold which triggers of each function. */
export class Holders {
  readonly #engine: Engine;
  /** By function, then by the name of the trigger's subscription. */
  readonly #byFunction = new Map<string, Map<string, Replicas>>();

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  /** Gives the target, kept from the workers that hold other triggers of its function instead. */
  add(trigger: Trigger, { subscription }: Subscription, target: JobTarget): JobTarget {
    const { functionId } = target;
    const triggers = this.#byFunction.get(functionId) ?? new Map<string, Replicas>();
    const replicas: Replicas = triggers.get(subscription) ?? new Map();
    const onlyOn = (): Peer | undefined => {
      const holders = triggers.get(subscription);
      // A job that was in hand when the last holder left must not go to the holder of another trigger.
      if (!holders) return trigger.owner;
      return triggers.size > 1 ? this.#chooseAmong(functionId, holders) : undefined;
    };
    const kept = { ...target, onlyOn };
    this.#byFunction.set(functionId, triggers.set(subscription, replicas.set(trigger, kept)));
    if (triggers.size > 1) this.#engine.functions.changed();
    return kept;
  }

  delete(trigger: Trigger, { subscription }: Subscription): void {
    const triggers = this.#byFunction.get(trigger.function_id);
    const replicas = triggers?.get(subscription);
    if (!triggers || !replicas?.delete(trigger)) return;
    if (triggers.size > 1) this.#engine.functions.changed();
    if (replicas.size === 0) triggers.delete(subscription);
    if (triggers.size === 0) this.#byFunction.delete(trigger.function_id);
  }

  /** Gives nothing for a trigger that no worker here holds. */
  targetOf(trigger: Subscription): JobTarget | undefined {
    return this.#byFunction.get(functionIdOf(trigger))?.get(trigger.subscription)?.values().next().value;
  }

  /** Gives nothing, which lets any replica run it, if no holder has the function itself. */
  #chooseAmong(functionId: string, replicas: Replicas): Peer | undefined {
    const { functions } = this.#engine;
    const owners = new Set(Array.from(replicas.keys(), ({ owner }) => owner));
    return (
      functions.choose(functionId, undefined, owners) ??
      functions.find(functionId)?.replicas.find((peer) => owners.has(peer))
    );
  }
}
