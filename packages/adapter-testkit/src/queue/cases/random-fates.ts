import type { Job, Outcome } from "@iii-ts/core";
import fc from "fast-check";
import { expect } from "vitest";
import { DEAD, DONE, INTERRUPTED, idsOf, job, QUEUE, RELEASE, retryIn, WHOLE_PAGE } from "../jobs.ts";
import { type QueueCase, queueCase } from "../rig.ts";

// A model that needs no job control, so that it also fits a broker: each job has a script of outcomes.

const SEEDS = [1, 2];
const JOBS_PER_SEED = 80;
const GROUPS = ["a", "b", "c"];

const OUTCOMES = {
  retry: () => retryIn(5),
  release: () => RELEASE,
  interrupt: () => INTERRUPTED,
  done: () => DONE,
  dead: () => DEAD,
} satisfies Record<string, () => Outcome>;

const anyFate = fc.record({
  group: fc.constantFrom(undefined, ...GROUPS),
  functionId: fc.constantFrom("f", "g"),
  setbacks: fc.array(fc.constantFrom("retry", "release", "interrupt"), { maxLength: 3 }),
  end: fc.constantFrom("done", "done", "dead"),
});

function describeRun({ id, attempts, interruptions }: Pick<Job, "id" | "attempts" | "interruptions">): string {
  return `${id} after ${attempts} attempts and ${interruptions} interruptions`;
}

function runsOf(id: string, setbacks: readonly string[]): string[] {
  const count = (kind: string, runs: number): number => setbacks.slice(0, runs).filter((each) => each === kind).length;
  return [...setbacks, "end"].map((_, runs) =>
    describeRun({ id, attempts: count("retry", runs), interruptions: count("interrupt", runs) }),
  );
}

export const randomFateCases: QueueCase[] = SEEDS.map((seed) =>
  queueCase(
    `runs jobs as their random scripts foretell, seed ${seed}`,
    ["deadLetters", "group", "retry"],
    async (rig) => {
      const fates = fc
        .sample(anyFate, { seed, numRuns: JOBS_PER_SEED })
        .map((fate, index) => ({ ...fate, id: `j${index}` }));
      const scripts = new Map(fates.map(({ id, setbacks, end }) => [id, [...setbacks, end]]));
      const receiver = await rig.receive({
        demand: { jobs: 7 },
        answer: ({ id }) => OUTCOMES[scripts.get(id)?.shift() ?? "done"](),
      });
      await Promise.all(fates.map(({ id, group, functionId }) => rig.enqueue(job(id, { group, functionId }))));

      const runs = await receiver.take(fates.reduce((sum, { setbacks }) => sum + setbacks.length + 1, 0));
      for (const group of [undefined, ...GROUPS]) {
        const seen = runs.filter((run) => run.group === group).map(describeRun);
        const foretold = fates
          .filter((fate) => fate.group === group)
          .flatMap(({ id, setbacks }) => runsOf(id, setbacks));
        expect(group ? seen : seen.sort(), `the runs of group ${group}`).toEqual(group ? foretold : foretold.sort());
      }
      await rig.trial.eventually(async () => {
        const { items } = await rig.adapter.deadLetters.list(QUEUE, WHOLE_PAGE);
        expect(idsOf(items).sort(), "the dead letters").toEqual(
          idsOf(fates.filter(({ end }) => end === "dead")).sort(),
        );
      });
      await rig.expectQuiet(receiver);
    },
  ),
);
