import type { Outcome } from "@iii-ts/core";
import fc from "fast-check";
import { expect } from "vitest";
import { needing } from "../../case.ts";
import { HOUR_MS } from "../../trial.ts";
import { InboxWalk, jobOf, type Step } from "../inbox-walk.ts";
import {
  AUDIT,
  DEAD,
  DEAD_BLOCKING,
  DONE,
  INTERRUPTED,
  keepFor,
  MAIL,
  QUEUE,
  RELEASE,
  retryIn,
  TOPIC,
} from "../jobs.ts";
import { type QueueCase, queueCase, type Rig } from "../rig.ts";

type Action = Exclude<keyof InboxWalk, "model" | "moveTo" | "compare"> | "publish";
type Weights = Partial<Record<Action, number>>;

const ON_A_QUEUE: Weights = {
  ...{ enqueue: 8, comeDue: 1, claim: 12, settle: 9, cancel: 3, answerStale: 1 },
  ...{ redrive: 3, discard: 1, purge: 1, regroup: 3, debounce: 3, snooze: 1, reassign: 1 },
};
const ON_A_TOPIC: Weights = { ...ON_A_QUEUE, enqueue: 2, publish: 7, switchCollecting: 2, regroup: 0, reassign: 0 };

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

/** A topic's job keeps its id if any subscription has it under that id, or if none collects. */
async function publish(rig: Rig, walks: readonly InboxWalk[], step: Step): Promise<void> {
  const added = jobOf(TOPIC, step);
  const [id] = await rig.enqueue(added);
  const answers = walks.flatMap(({ model }) => model.copy(added));
  expect(answers.length > 0 ? answers : [added.id], "the ids that enqueue may give").toContain(id);
}

/** Takes random steps, each in one of the inboxes, and compares them all with their models after each. */
async function wander(
  rig: Rig,
  walks: InboxWalk[],
  weights: Weights,
  sample: { seed: number; numRuns: number },
  keys: readonly (string | undefined)[] = [undefined],
): Promise<void> {
  const actions = Object.entries(weights).flatMap(([action, weight]) => Array<Action>(weight).fill(action as Action));
  const anyStep = fc.record({
    action: fc.constantFrom(...actions),
    inbox: fc.nat(walks.length - 1),
    pick: fc.nat(59),
    functionId: fc.constantFrom("f", "g"),
    functions: fc.constantFrom(["f"], ["g"], ["f", "g"]),
    group: fc.constantFrom(undefined, "a", "b"),
    dedupKey: fc.constantFrom(undefined, undefined, undefined, "k"),
    priority: fc.constantFrom(0, 0, 7),
    delayMs: fc.constantFrom(undefined, undefined, undefined, undefined, -HOUR_MS, HOUR_MS),
    outcome: fc.constantFrom(...(Object.keys(OUTCOMES) as (keyof typeof OUTCOMES)[])),
  });
  const compare = (): Promise<unknown> => Promise.all(walks.map((walk) => walk.compare()));
  for (const walk of walks) await walk.moveTo(rig);
  await compare();
  for (const [index, drawn] of fc.sample(fc.noBias(anyStep), sample).entries()) {
    const step = { ...drawn, limitKey: keys[(index + drawn.pick) % keys.length], outcome: OUTCOMES[drawn.outcome] };
    try {
      // Groups that are stuck would leave keys too few jobs to compete with.
      if (keys.length > 1 && index % 3 > 0) step.group = undefined;
      if (drawn.action === "publish") await publish(rig, walks, step);
      else await walks[drawn.inbox]?.[drawn.action](step);
      await compare();
    } catch (cause) {
      throw new Error(`The adapter and the model parted at step ${index}: ${JSON.stringify(drawn)}`, { cause });
    }
  }
}

const NEEDS = [
  "deadLetters",
  "inspect",
  "group",
  "blockGroup",
  "runAt",
  "priority",
  "dedupKey",
  "retry",
  "routing",
] as const;

export const randomStepCases: QueueCase[] = needing("control", [
  ...[2, 7].map((seed) =>
    queueCase(`agrees with a plain list through random steps, seed ${seed}`, NEEDS, (rig) =>
      wander(rig, [new InboxWalk(QUEUE)], ON_A_QUEUE, { seed, numRuns: 250 }),
    ),
  ),

  queueCase("agrees with a plain list while keys take turns", [...NEEDS, "perKey"], (rig) => {
    const walk = new InboxWalk(QUEUE, false, { concurrency: 2 });
    const weights = { ...ON_A_QUEUE, enqueue: 24, claim: 16, settle: 14, purge: 0, rekey: 3 };
    return wander(rig, [walk], weights, { seed: 6, numRuns: 200 }, [..."xxxxxyyyz", undefined]);
  }),

  queueCase("agrees with a plain list for each subscription of a topic", NEEDS, (rig) =>
    wander(rig, [new InboxWalk(MAIL), new InboxWalk(AUDIT, true)], ON_A_TOPIC, { seed: 3, numRuns: 250 }),
  ),

  queueCase("agrees with a plain list after the leases of a lost engine end", [...NEEDS, "durable"], async (rig) => {
    const walk = new InboxWalk(QUEUE);
    await wander(rig, [walk], { ...ON_A_QUEUE, settle: 3, cancel: 0 }, { seed: 4, numRuns: 60 });
    expect(walk.model.jobs.map(({ status }) => status)).toContain("running");
    await wander(await rig.restart(), [walk], ON_A_QUEUE, { seed: 5, numRuns: 60 });
  }),
]);
