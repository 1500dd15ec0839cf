import type { Trigger, TriggerEnd } from "../../engine/trigger-table.ts";
import { EngineError, messageOf } from "../../errors.ts";
import type { Subscription } from "../../queue/adapter.ts";
import { keepTrying } from "../../timing/promises.ts";
import type { RunPlan, RunSite } from "../running/plan.ts";
import { JobRunner } from "../running/runner.ts";
import { functionIdOf, isEphemeral } from "../subscription-names.ts";

export interface BindingPlan extends Required<RunPlan> {
  inbox: Subscription;
  /** Runs once the inbox is collecting, to have writers send to it. */
  announce?(): Promise<void>;
}

export interface BindingSite extends RunSite {
  inbox: Subscription;
  /** Undoes `announce`, unless the inbox is collecting again. */
  retract?(inbox: Subscription): Promise<void>;
  onUnused(): void;
}

/**
 * One subscription, as this engine holds it. It has a consumer while some trigger here holds it.
 * Changes reach the backend one at a time, and are retried until they do.
 */
export class Binding {
  readonly runner: JobRunner;
  readonly #site: BindingSite;
  readonly #holders = new Set<Trigger>();
  #plan: BindingPlan | undefined;
  #isStopWanted = false;
  #isOutdated = false;
  #applying: Promise<void> | undefined;

  constructor(site: BindingSite) {
    this.#site = site;
    this.runner = new JobRunner(site);
  }

  get isHeld(): boolean {
    return this.#holders.size > 0;
  }

  /** The functions that its jobs need. */
  get functionIds(): string[] {
    const { conditionId, functionId } = this.#plan?.target ?? {};
    return [conditionId, functionId].filter((id) => id !== undefined);
  }

  get isSettled(): boolean {
    return this.#applying === undefined;
  }

  /** The newest plan wins. */
  hold(trigger: Trigger, plan: BindingPlan): Promise<void> {
    this.#holders.add(trigger);
    this.#plan = plan;
    this.#isStopWanted = false;
    return this.#update();
  }

  release(trigger: Trigger, end: TriggerEnd): Promise<void> | undefined {
    this.#holders.delete(trigger);
    if (this.isHeld) return undefined;
    this.#isStopWanted = end === "unregistered" || isEphemeral(this.#site.inbox);
    return this.#update();
  }

  /** Does nothing if a trigger holds it, on this engine or another. */
  stopCollecting(): Promise<void> {
    this.#isStopWanted = !this.isHeld;
    return this.#update();
  }

  /** For a binding that the backend lost, or that another engine stopped because it took this one for dead. */
  restore(): Promise<void> {
    if (isEphemeral(this.#site.inbox)) {
      // Its holder has missed changes, and only a reconnect tells it so.
      for (const { owner } of this.#holders) owner.disconnect("The backend lost a trigger that it was watching with.");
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
        () => (this.isHeld && this.#plan ? this.#bind(this.#plan) : this.#unbind()),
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

  async #bind(plan: BindingPlan): Promise<void> {
    await this.runner.open(plan);
    await plan.announce?.();
  }

  async #unbind(): Promise<void> {
    const { backend, inbox, retract, onUnused } = this.#site;
    // Not awaited: the handler that it waits for may be the one that unregistered, and may be about to write.
    const closed = this.runner.close();
    if (this.#isStopWanted) {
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
