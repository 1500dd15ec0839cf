import type { JobStatus, Outcome } from "@iii-ts/core";
import fc from "fast-check";
import { expect } from "vitest";
import { HOUR_MS } from "../../trial.ts";
import { DEAD, DEAD_BLOCKING, DONE, INTERRUPTED, job, keepFor, QUEUE, RELEASE, retryIn, WHOLE_PAGE } from "../jobs.ts";
import { type ModelJob, QueueModel } from "../model.ts";
import type { Delivery, Receiver } from "../receiver.ts";
import { hasControl, hasDeadLetters, hasInspect, honours, type QueueCase, queueCase, type Rig } from "../rig.ts";

const SEEDS = [1, 2, 3];
const STEPS_PER_SEED = 250;
const STATUSES: JobStatus[] = ["waiting", "delayed", "running", "dead", "done"];
const WEIGHTS = { enqueue: 9, claim: 11, settle: 9, cancel: 2, redrive: 3, discard: 1, purge: 1, regroup: 3 };

const OUTCOMES = {
  done: () => DONE,
  keep: () => keepFor(HOUR_MS),
  retryNow: () => retryIn(-HOUR_MS),
  retryLater: () => retryIn(HOUR_MS),
  dead: () => DEAD,
  block: () => DEAD_BLOCKING,
  release: () => RELEASE,
  interrupt: () => INTERRUPTED,
} satisfies Record<string, () => Outcome>;

/** Each action uses the fields that it has a use for. */
const anyStep = fc.noBias(
  fc.record({
    action: fc.constantFrom(
      ...Object.entries(WEIGHTS).flatMap(([action, weight]) =>
        Array<keyof typeof WEIGHTS>(weight).fill(action as never),
      ),
    ),
    pick: fc.nat(59),
    functionId: fc.constantFrom("f", "g"),
    functions: fc.constantFrom(["f"], ["g"], ["f", "g"]),
    group: fc.constantFrom(undefined, "a", "b"),
    dedupKey: fc.constantFrom(undefined, undefined, undefined, "k"),
    priority: fc.constantFrom(0, 0, 7),
    delayMs: fc.constantFrom(undefined, undefined, undefined, undefined, -HOUR_MS, HOUR_MS),
    outcome: fc.constantFrom(...(Object.keys(OUTCOMES) as (keyof typeof OUTCOMES)[])),
  }),
);

type Step = typeof anyStep extends fc.Arbitrary<infer Value> ? Value : never;

function summarise(jobs: readonly Pick<ModelJob, "id" | "status" | "attempts" | "interruptions">[]): string[] {
  return jobs.map(({ id, status, attempts, interruptions }) => `${id} ${status} ${attempts} ${interruptions}`).sort();
}

/** Takes each step on both an adapter and the model. */
class Walk {
  readonly #model = new QueueModel();
  readonly #held = new Map<string, Delivery>();
  readonly #rig: Rig;
  readonly #receiver: Receiver;

  constructor(rig: Rig, receiver: Receiver) {
    this.#rig = rig;
    this.#receiver = receiver;
  }

  async enqueue({ pick, functionId, group, dedupKey, priority, delayMs }: Step): Promise<void> {
    const runAt = delayMs && Date.now() + delayMs;
    const added = job(`j${pick}`, { functionId, group, dedupKey, priority, runAt });
    const [id] = await this.#rig.enqueue(added);
    expect(this.#model.enqueue(added), "the ids that enqueue may give").toContain(id);
  }

  async claim(step: Step): Promise<void> {
    const functions = new Set(step.functions);
    const candidates = this.#model.candidates(functions);
    if (candidates.length === 0) return;
    this.#receiver.want({ jobs: this.#held.size + 1, functions });
    const [delivery] = (await this.#receiver.take(1)) as [Delivery];
    this.#receiver.want({ jobs: 0 });
    expect(candidates, "the jobs whose turn it was").toContain(delivery.id);
    this.#model.start(delivery.id);
    this.#held.set(delivery.id, delivery);
  }

  async settle(step: Step): Promise<void> {
    const id = this.#choose(step, ({ status }) => status === "running");
    const outcome = OUTCOMES[step.outcome]();
    if (this.#answer(id, outcome)) this.#model.settle(id, outcome);
  }

  async cancel(step: Step): Promise<void> {
    const id = this.#choose(step, () => true);
    expect(await this.#rig.adapter.control.cancel(QUEUE, id)).toBe(this.#model.cancel(id));
    this.#answer(id, OUTCOMES[step.outcome]());
  }

  async redrive(step: Step): Promise<void> {
    // The contract leaves open whether a redriven job takes its dedup key back.
    const id = this.#choose(step, ({ status, dedupKey }) => status === "dead" && !dedupKey);
    expect(await this.#rig.adapter.deadLetters.redrive(QUEUE, [id])).toBe(this.#model.redrive(id));
  }

  async discard(step: Step): Promise<void> {
    const id = this.#choose(step, ({ status }) => status === "dead");
    expect(await this.#rig.adapter.deadLetters.discard(QUEUE, [id])).toBe(this.#model.discard(id));
  }

  async purge(): Promise<void> {
    expect(await this.#rig.adapter.control.purge(QUEUE)).toBe(this.#model.purge());
  }

  async regroup(step: Step): Promise<void> {
    const { control } = this.#rig.adapter;
    if (!control.regroup) return;
    const { group = "a" } = step;
    const id = this.#choose(step, (job) => this.#model.canRegroup(job, group));
    await control.regroup(QUEUE, new Map([[id, group]]));
    this.#model.regroup(id, group);
  }

  async compare(): Promise<void> {
    const { adapter, trial } = this.#rig;
    const model = this.#model;
    const listed = await trial.eventually(async () => {
      const pages = await Promise.all(STATUSES.map((status) => adapter.control.list(QUEUE, status, WHOLE_PAGE)));
      const jobs = pages.flatMap(({ items }) => items);
      const normalised = jobs.map((each) =>
        each.status === "waiting" && model.mayShowAsWaiting(each.id) ? { ...each, status: "delayed" as const } : each,
      );
      expect(summarise(normalised), "the jobs held").toEqual(summarise(model.jobs));
      return jobs;
    });
    const counts = STATUSES.filter((status) => status !== "done").map((status) => [
      status,
      listed.filter((each) => each.status === status).length,
    ]);
    await this.#rig.expectStats(Object.fromEntries(counts));
  }

  #choose({ pick }: Step, isWanted: (job: ModelJob) => boolean): string {
    const wanted = this.#model.jobs.filter(isWanted);
    return wanted[pick % wanted.length]?.id ?? "unknown";
  }

  #answer(id: string, outcome: Outcome): boolean {
    this.#held.get(id)?.answer(outcome);
    return this.#held.delete(id);
  }
}

const NEEDS = [
  hasControl,
  hasDeadLetters,
  hasInspect,
  honours("group", "blockGroup", "runAt", "priority", "dedupKey", "retry", "routing"),
];

export const randomStepCases: QueueCase[] = SEEDS.map((seed) =>
  queueCase(`agrees with a plain list through random steps, seed ${seed}`, NEEDS, async (rig) => {
    const walk = new Walk(rig, await rig.receive({ demand: null }));
    const steps = fc.sample(anyStep, { seed, numRuns: STEPS_PER_SEED });
    for (const [index, step] of steps.entries()) {
      try {
        await walk[step.action](step);
        await walk.compare();
      } catch (cause) {
        throw new Error(`The adapter and the model parted at step ${index}: ${JSON.stringify(step)}`, { cause });
      }
    }
  }),
);
