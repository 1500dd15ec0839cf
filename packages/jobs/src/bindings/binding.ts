import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { EngineError, type Subscription, type Trigger, type TriggerEnd } from "@iii-ts/core";
import { codeOf, keepTrying, messageOf } from "@iii-ts/core/protocol";
import type { RunSite } from "../running/plan.ts";
import { JobRunner } from "../running/runner.ts";
import { functionIdOf, isEphemeral } from "../subscription-names.ts";
import type { Asides } from "./asides.ts";
import { type BindingPlan, identityOf } from "./binding-plan.ts";
import { TriggerChoice } from "./trigger-choice.ts";

export interface BindingSite extends RunSite {
  inbox: Subscription;
  asides: Asides;
  /** Undoes `announce`, unless the inbox is collecting again. */
  retract?(inbox: Subscription): Promise<void>;
  onUnused(): void;
}

/** Whether a backend has turned a consumer away for good, so that trying again would not help. */
export function isOutOfConsumers(error: unknown): boolean {
  return codeOf(error) === "TOO_MANY_CONSUMERS";
}

/** Each change of the rules makes other engines repeat a round of writes, so watches that end are removed together. */
function nextFullSecond(): Promise<void> {
  return sleep(1000 - (performance.now() % 1000), undefined, { ref: false });
}

/**
 * This engine's live link from triggers to one subscription. It has a consumer while some trigger here holds it.
 * Changes reach the backend one at a time, and are retried until they do.
 */
export class Binding {
  readonly inbox: Subscription;
  readonly runner: JobRunner;
  readonly #site: BindingSite;
  /** Oldest first. */
  readonly #holders = new Map<Trigger, BindingPlan>();
  #isStopWanted = false;
  #isOutdated = false;
  #hasOpened = false;
  /** Why the backend turned the latest holders away. */
  #refusal: unknown;
  #applying: Promise<void> | undefined;

  constructor(site: BindingSite) {
    this.#site = site;
    this.inbox = site.inbox;
    this.runner = new JobRunner(site);
  }

  get isHeld(): boolean {
    return this.#holders.size > 0;
  }

  /** The functions that its jobs need. */
  get functionIds(): string[] {
    return this.#plans().flatMap(({ target }) => [target.conditionId ?? [], target.functionId].flat());
  }

  get isSettled(): boolean {
    return this.#applying === undefined;
  }

  async whenSettled(): Promise<void> {
    await this.#applying;
  }

  /** Rejects if the backend has no room for one more consumer. */
  async hold(trigger: Trigger, plan: BindingPlan): Promise<void> {
    this.#holders.set(trigger, plan);
    this.#isStopWanted = false;
    await this.#update();
    if (this.#refusal && !this.#holders.has(trigger)) throw this.#refusal;
  }

  release(trigger: Trigger, end: TriggerEnd): Promise<void> | undefined {
    const isLeftToOthers = this.#holders.get(trigger)?.isLeftToOthers?.();
    this.#holders.delete(trigger);
    const isReplica = ({ config, metadata }: Trigger): boolean =>
      isDeepStrictEqual([config, metadata], [trigger.config, trigger.metadata]);
    const newest = [...this.#holders.keys()].at(-1);
    if (newest && isReplica(newest)) return undefined;
    this.#isStopWanted = !newest && ((end === "unregistered" && !isLeftToOthers) || isEphemeral(this.inbox));
    return this.#update();
  }

  /** Does nothing if a trigger holds it, on this engine or another. */
  stopCollecting(): Promise<void> {
    this.#isStopWanted = !this.isHeld;
    return this.#update();
  }

  /** For a subscription that the backend lost, or that another engine stopped because it took this one for dead. */
  restore(): Promise<void> {
    if (isEphemeral(this.inbox)) {
      // Its holder has missed changes, and only a reconnect tells it so.
      for (const { owner } of this.#holders.keys())
        owner.disconnect("The backend lost a trigger that it was watching with.");
    }
    void this.runner.close();
    return this.#update();
  }

  #update(): Promise<void> {
    this.#isOutdated = true;
    this.#applying ??= this.#applyUntilCurrent();
    return this.#applying;
  }

  async #applyUntilCurrent(): Promise<void> {
    const { engine, inbox } = this.#site;
    while (this.#isOutdated) {
      this.#isOutdated = false;
      await keepTrying(
        () => (this.isHeld ? this.#bind() : this.#unbind()),
        () => engine.lifecycle.phase !== "stopped",
        (error) =>
          engine.log.warn(
            { topic: inbox.topic, function_id: functionIdOf(inbox), error: messageOf(error) },
            "A trigger waits for the backend",
          ),
      );
    }
    this.#applying = undefined;
  }

  /** One for each different trigger that holds it, newest first. Among replicas, the newest plan wins. */
  #plans(): BindingPlan[] {
    const newest = new Map<string, BindingPlan>();
    for (const plan of [...this.#holders.values()].reverse()) {
      const { subscription } = identityOf(plan);
      if (!newest.has(subscription)) newest.set(subscription, plan);
    }
    return [...newest.values()];
  }

  async #bind(): Promise<void> {
    const plans = this.#plans();
    const { policy, target, sharing } = plans[0] as BindingPlan;
    try {
      await this.runner.open({ policy, target, sharing, choice: sharing && new TriggerChoice(this.#site, plans) });
    } catch (error) {
      if (this.#hasOpened || !isOutOfConsumers(error)) throw error;
      this.#refusal = error;
      this.#holders.clear();
      return this.#unbind();
    }
    this.#hasOpened = true;
    await plans.find(({ announce }) => announce)?.announce?.();
  }

  async #unbind(): Promise<void> {
    const { backend, inbox, retract, onUnused } = this.#site;
    // Not awaited: the handler that it waits for may be the one that unregistered, and may be about to write.
    const closed = this.runner.close();
    if (this.#isStopWanted) {
      if (isEphemeral(inbox) && backend.adapter.guarantees?.shared) await nextFullSecond();
      await backend.adapter.unsubscribe(inbox);
      await retract?.(inbox);
      if (isEphemeral(inbox)) {
        this.runner.abort(new EngineError("JOB_CANCELLED", "The trigger was unregistered."));
        await closed;
        await backend.adapter.inspect?.remove(inbox);
      }
    }
    void closed
      .then(() => this.#applying)
      .then(() => {
        if (!this.isHeld && this.isSettled && this.runner.isIdle) onUnused();
      });
  }
}
