import { setTimeout as sleep } from "node:timers/promises";
import type { Job, NewJob, Subscription } from "@iii-ts/core";
import { logFailure } from "@iii-ts/core/worker";
import { headersOf, type JobHeaders } from "../envelope.ts";
import { type Choice, canReach, type JobInHand, type JobTarget, type RunPlan } from "../running/plan.ts";
import { asideOf, isAside, nameOf, originOf, publicJobId } from "../subscription-names.ts";
import type { BindingSite } from "./binding.ts";
import { type BindingPlan, identityOf, type Sharing, type Turn } from "./binding-plan.ts";

const PAUSE_MS = 50;

/** A job in an aside names the subscriptions of the triggers that it goes to next, if this one's condition refuses it. */
type AsideHeaders = JobHeaders & { takers?: string[] };

/**
 * Gives each job of an inbox to one trigger: one that is held here, if its filter and its condition take the job.
 * Otherwise the job is set aside for a trigger that is held elsewhere or away, so that it holds up nothing here.
 */
export class TriggerChoice implements Choice {
  readonly targets: readonly JobTarget[];
  readonly #site: BindingSite;
  readonly #plans: readonly BindingPlan[];
  readonly #sharing: Sharing;
  readonly #isAside: boolean;

  /** `plans` have `sharing`, and the newest is first. */
  constructor(site: BindingSite, plans: readonly BindingPlan[]) {
    this.targets = plans.map(({ target }) => target);
    this.#site = site;
    // A trigger with no condition settles the matter without a call.
    this.#plans = plans.toSorted((a, b) => Number(!!a.target.conditionId) - Number(!!b.target.conditionId));
    this.#sharing = plans[0]?.sharing as Sharing;
    this.#isAside = isAside(site.inbox);
  }

  planOf(trigger: string): RunPlan | undefined {
    return this.#plans.find((plan) => identityOf(plan).subscription === trigger);
  }

  isObvious(job: Job): boolean {
    return this.#plans.length === 1 && !this.#sharing.mayHaveToWait() && this.#sharing.accepts(job);
  }

  async make(inHand: JobInHand): Promise<RunPlan | undefined> {
    const refusers: string[] = [];
    const reachable = this.#plans.filter(({ target }) => canReach(this.#site.engine, target));
    // If all their workers have just gone, none is skipped. The job is then handed back, for whichever returns.
    for (const plan of reachable.length > 0 ? reachable : this.#plans) {
      const { target, sharing } = plan;
      if (!sharing?.accepts(inHand.job)) continue;
      if (target.conditionId && !(await inHand.passes(plan))) {
        refusers.push(identityOf(plan).subscription);
        continue;
      }
      if (this.#isAside || !sharing.mayHaveToWait()) return plan;
      const turn = this.#turnOf(inHand, sharing.trigger, false);
      await this.#persist(inHand, () => sharing.awaitTurn(turn, this.#site.inbox));
      return plan;
    }
    await this.#persist(inHand, () => this.#setAside(inHand, refusers));
    return undefined;
  }

  async #setAside(inHand: JobInHand, refusers: readonly string[]): Promise<void> {
    const { inbox, asides, backend } = this.#site;
    const { job } = inHand;
    const headers: AsideHeaders = headersOf(job);
    const takers = this.#isAside
      ? (headers.takers ?? []).map((subscription) => ({ topic: originOf(inbox).topic, subscription }))
      : await this.#sharing.takersOf(job, inbox);
    const unasked = takers.filter(({ subscription }) => !refusers.includes(subscription));
    let [first, ...rest] = await asides.mostPresentOf(unasked);
    while (first?.standing === "expected") {
      await this.#pause(inHand);
      [first, ...rest] = await asides.mostPresentOf(unasked);
    }
    if (!first) return;
    const copy: NewJob = {
      to: asideOf(first.trigger),
      id: publicJobId(inbox, job.id),
      body: job.body,
      headers: JSON.stringify({ ...headers, takers: rest.map(({ trigger }) => trigger.subscription) }),
      enqueuedAt: job.enqueuedAt,
      group: job.group,
    };
    if (this.#isAside) return void (await backend.adapter.enqueue([copy]));
    const turn = this.#turnOf(inHand, first.trigger, true);
    if (this.#sharing.mayHaveToWait()) await this.#sharing.awaitTurn(turn, inbox);
    await this.#sharing.setAside(copy, turn, inbox);
  }

  #turnOf(inHand: JobInHand, next: Subscription, isSetAside: boolean): Turn {
    return {
      job: inHand.job,
      next,
      isSetAside,
      isAway: async (trigger) => ["away", "stopped"].includes((await this.#site.asides.presenceOf(trigger)).standing),
      pause: (event) => this.#pause(inHand, event),
    };
  }

  #pause(inHand: JobInHand, event?: Promise<void>): Promise<void> {
    const moment = sleep(PAUSE_MS, undefined, { ref: false });
    return inHand.waitFor(event ? Promise.race([moment, event]) : moment);
  }

  /** A failing backend uses none of the job's attempts. */
  #persist(inHand: JobInHand, work: () => Promise<void>): Promise<void> {
    return work().catch(async (error) => {
      await this.#pause(inHand);
      const { engine, inbox } = this.#site;
      logFailure(engine.log, "A job of a shared trigger waits for the backend", { queue: nameOf(inbox) })(error);
      await this.#persist(inHand, work);
    });
  }
}
