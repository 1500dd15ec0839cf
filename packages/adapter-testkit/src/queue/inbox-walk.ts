import { setTimeout as sleep } from "node:timers/promises";
import type { Inbox, JobStatus, NewJob, Outcome, Queue, Subscription } from "@iii-ts/core";
import type { KeyLimits } from "@iii-ts/core/adapter";
import { expect } from "vitest";
import { CLOCK_SLACK_MS, HOUR_MS } from "../trial.ts";
import { job, RELEASE, snoozeFor, WHOLE_PAGE } from "./jobs.ts";
import { type ModelJob, QueueModel } from "./model.ts";
import type { Delivery, Receiver } from "./receiver.ts";
import type { Rig } from "./rig.ts";

const STATUSES: JobStatus[] = ["waiting", "delayed", "running", "dead", "done"];
const BRIEF_DELAY_MS = 15;

/** Each action uses the fields that it has a use for. */
export interface Step {
  pick: number;
  functionId: string;
  functions: readonly string[];
  group: string | undefined;
  dedupKey: string | undefined;
  limitKey?: string;
  priority: number;
  delayMs: number | undefined;
  outcome(): Outcome;
}

export function jobOf(to: NewJob["to"], step: Step): NewJob {
  const { pick, functionId, group, dedupKey, limitKey, priority, delayMs } = step;
  const runAt = delayMs && Date.now() + delayMs;
  return job(`j${pick}`, { to, group, dedupKey, limitKey, priority, runAt, ...("queue" in to && { functionId }) });
}

function summarise(jobs: readonly Omit<ModelJob, "priority" | "hasLeftLine">[]): string[] {
  return jobs.map((job) => [job.id, job.functionId, job.status, job.attempts, job.interruptions].join(" ")).sort();
}

/** Takes each step on both an adapter's inbox and the model of it. */
export class InboxWalk {
  readonly model: QueueModel;
  readonly #inbox: Inbox;
  readonly #serial: boolean;
  readonly #perKey: KeyLimits | undefined;
  readonly #held = new Map<string, Delivery>();
  /** Unanswered deliveries of cancelled jobs, whose ids may be in use again. */
  #stale: Delivery[] = [];
  /** The first one claims. The others have had a delivery cancelled, which may or may not free its slot. */
  #receivers: Receiver[] = [];
  #rig!: Rig;

  constructor(inbox: Inbox, serial = false, perKey?: KeyLimits) {
    this.#inbox = inbox;
    this.#serial = serial;
    this.#perKey = perKey;
    this.model = new QueueModel(serial, perKey?.concurrency);
  }

  /** Goes on with this engine. Any earlier one has gone without answering. */
  async moveTo(rig: Rig): Promise<void> {
    [this.#rig, this.#receivers, this.#stale] = [rig, [], []];
    this.#held.clear();
    this.model.loseLeases();
    await this.#subscribe();
  }

  async enqueue(step: Step): Promise<void> {
    const added = jobOf(this.#inbox, step);
    const [id] = await this.#rig.enqueue(added);
    expect(this.model.enqueue(added), "the ids that enqueue may give").toContain(id);
  }

  async debounce(step: Step): Promise<void> {
    if (!this.#rig.honours("debounce")) return;
    const added = { ...jobOf(this.#inbox, { ...step, dedupKey: undefined }), debounceKey: "k" };
    expect([...(await this.#rig.enqueue(added))]).toEqual(this.model.enqueue(added));
  }

  async comeDue(step: Step): Promise<void> {
    const added = jobOf(this.#inbox, { ...step, dedupKey: undefined, delayMs: BRIEF_DELAY_MS });
    await this.#rig.enqueue(added);
    await sleep(BRIEF_DELAY_MS + CLOCK_SLACK_MS);
    this.model.comeDue(added);
  }

  async claim(step: Step): Promise<void> {
    const [receiver] = this.#receivers;
    const functions = new Set(step.functions);
    const candidates = this.model.candidates(functions);
    if (!receiver || candidates.length === 0) return;
    const unanswered = receiver.deliveries.filter((each) => this.#held.get(each.id) === each);
    receiver.want({ jobs: unanswered.length + 1, functions });
    const [delivery] = (await receiver.take(1)) as [Delivery];
    receiver.want({ jobs: 0 });
    expect(candidates, "the jobs whose turn it was").toContain(delivery.id);
    this.model.start(delivery.id);
    this.#held.set(delivery.id, delivery);
  }

  async settle(step: Step): Promise<void> {
    this.#answer(
      this.#choose(step, ({ status }) => status === "running"),
      step.outcome(),
    );
  }

  async snooze(step: Step): Promise<void> {
    if (!this.#rig.honours("snooze")) return;
    await this.settle({ ...step, outcome: () => snoozeFor(step.delayMs ?? HOUR_MS) });
  }

  async cancel(step: Step): Promise<void> {
    const id = this.#choose(step, ({ status }) => step.pick % 2 === 0 || status === "running");
    expect(await this.#rig.adapter.control.cancel(this.#inbox, id)).toBe(this.model.cancel(id));
    const delivery = this.#held.get(id);
    if (!delivery) return;
    this.#held.delete(id);
    this.#stale.push(delivery);
    this.model.placeKeys();
    await this.#subscribe();
    await this.enqueue({ ...step, pick: Number(id.slice(1)) });
  }

  /** The model stays as it is, because an answer under a lost lease changes nothing. */
  async answerStale(step: Step): Promise<void> {
    this.#stale.shift()?.answer(step.outcome());
  }

  async redrive(step: Step): Promise<void> {
    // The contract leaves open whether a redriven job takes its dedup key back.
    const id = this.#choose(step, ({ status, dedupKey }) => status === "dead" && !dedupKey);
    expect(await this.#rig.adapter.deadLetters.redrive(this.#inbox, [id])).toBe(this.model.redrive(id));
  }

  async discard(step: Step): Promise<void> {
    const id = this.#choose(step, ({ status }) => status === "dead");
    expect(await this.#rig.adapter.deadLetters.discard(this.#inbox, [id])).toBe(this.model.discard(id));
  }

  async purge(): Promise<void> {
    expect(await this.#rig.adapter.control.purge(this.#inbox)).toBe(this.model.purge());
  }

  async regroup(step: Step): Promise<void> {
    const { control } = this.#rig.adapter;
    if (!control.regroup) return;
    const { group = "a" } = step;
    const id = this.#choose(step, (job) => this.model.canRegroup(job, group));
    await control.regroup(this.#inbox, new Map([[id, group]]));
    this.model.regroup(id, group);
  }

  async reassign({ functionId: from }: Step): Promise<void> {
    const { control } = this.#rig.adapter;
    if (!control.reassign) return;
    const to = from === "f" ? "g" : "f";
    expect(await control.reassign(this.#inbox as Queue, from, to)).toBe(this.model.reassign(from, to));
  }

  async rekey(step: Step): Promise<void> {
    const id = this.#choose(step, () => true);
    await this.#rig.adapter.control.rekey?.(this.#inbox, new Map([[id, step.limitKey]]));
    this.model.rekey(id, step.limitKey);
  }

  /** Unsubscribes a subscription that collects, and subscribes one that does not. */
  async switchCollecting(): Promise<void> {
    if (!this.model.isCollecting) return this.#subscribe();
    for (const id of [...this.#held.keys()]) this.#answer(id, RELEASE);
    for (const delivery of this.#stale.splice(0)) delivery.answer(RELEASE);
    await Promise.all(this.#receivers.splice(0).map((receiver) => receiver.close()));
    await this.#rig.adapter.unsubscribe(this.#inbox as Subscription);
    this.model.isCollecting = false;
  }

  async compare(): Promise<void> {
    const { adapter, trial } = this.#rig;
    const { model } = this;
    model.placeKeys();
    const listed = await trial.eventually(async () => {
      const pages = await Promise.all(STATUSES.map((status) => adapter.control.list(this.#inbox, status, WHOLE_PAGE)));
      const jobs = pages.flatMap(({ items }) => items);
      const normalised = jobs.map((each) =>
        each.status === "waiting" && model.mayShowAsWaiting(each.id) ? { ...each, status: "delayed" as const } : each,
      );
      expect(summarise(normalised), `the jobs of ${JSON.stringify(this.#inbox)}`).toEqual(summarise(model.jobs));
      return jobs;
    });
    const counts = STATUSES.filter((status) => status !== "done").map((status) => [
      status,
      listed.filter((each) => each.status === status).length,
    ]);
    await this.#rig.expectStats(Object.fromEntries(counts), this.#inbox);
  }

  async #subscribe(): Promise<void> {
    const options = { inbox: this.#inbox, serial: this.#serial, perKey: this.#perKey, demand: null };
    this.#receivers.unshift(await this.#rig.receive(options));
    this.model.isCollecting = true;
  }

  #choose({ pick }: Step, isWanted: (job: ModelJob) => boolean): string {
    const wanted = this.model.jobs.filter(isWanted);
    return wanted[pick % wanted.length]?.id ?? "unknown";
  }

  #answer(id: string, outcome: Outcome): void {
    this.#held.get(id)?.answer(outcome);
    if (this.#held.delete(id)) this.model.settle(id, outcome);
  }
}
