import { setImmediate as nextTurn } from "node:timers/promises";
import { type FullQueueAdapter, type Outcome, openMemoryQueue } from "@iii-ts/core";
import fc from "fast-check";
import { expect, it } from "vitest";
import { consume, INBOX, job, PLENTY, Rig } from "../test-rig.ts";

const id = fc.constantFrom(..."abcdefgh");
const enqueue = fc.record({
  type: fc.constant("enqueue"),
  id,
  group: fc.constantFrom("g", "g", "h", undefined),
  delay: fc.constantFrom(0, 0, 1, 2),
});
const step = fc.oneof(
  { weight: 5, arbitrary: enqueue },
  { weight: 4, arbitrary: fc.record({ type: fc.constantFrom("done", "keep", "retry", "dead", "block", "release") }) },
  { weight: 3, arbitrary: fc.record({ type: fc.constantFrom("cancel", "redrive", "discard"), id }) },
  { weight: 2, arbitrary: fc.record({ type: fc.constantFrom("tick", "tick", "redriveAll", "purge") }) },
);
type Step = typeof step extends fc.Arbitrary<infer Value> ? Value : never;

/** Gives what an operator would see after each step. */
async function play(queue: FullQueueAdapter, time: { now: number }, steps: Step[]) {
  const running = new Map<string, (outcome: Outcome) => void>();
  const { consumer } = await consume(queue, ({ id }) => new Promise((resolve) => running.set(id, resolve)));
  const answer = (outcome: Outcome, id = [...running.keys()].sort()[0] ?? "") => {
    running.get(id)?.(outcome);
    running.delete(id);
  };
  const simple = {
    done: () => answer({ type: "done" }),
    keep: () => answer({ type: "done", keep: { result: "1", until: time.now + 1 } }),
    retry: () => answer({ type: "retry", at: time.now + 1, error: "1" }),
    dead: () => answer({ type: "dead", error: "1" }),
    block: () => answer({ type: "dead", error: "1", blockGroup: true }),
    release: () => answer({ type: "release", interrupted: true }),
    tick: () => void time.now++,
    redriveAll: () => queue.deadLetters.redrive(INBOX, "all"),
    purge: () => queue.control.purge(INBOX),
  };
  const take = async (step: Step) => {
    if (!("id" in step)) return simple[step.type]();
    const { id } = step;
    if (step.type === "enqueue") return queue.enqueue([job({ id, group: step.group, runAt: time.now + step.delay })]);
    if (step.type !== "cancel") return queue.deadLetters[step.type](INBOX, [id]);
    const wasThere = await queue.control.cancel(INBOX, id);
    answer({ type: "done" }, id);
    return wasThere;
  };
  const seen = [];
  for (const each of steps) {
    const result = await take(each);
    consumer.want(PLENTY);
    for (let turn = 0; turn < 3; turn++) await nextTurn();
    const jobs = await Promise.all([..."abcdefgh"].map((id) => queue.control.get(INBOX, id)));
    seen.push({ result, jobs, stats: await queue.inspect.stats(INBOX) });
  }
  await queue.destroy();
  return seen;
}

it("moves grouped jobs as the memory queue does, whatever leaves a group and wherever", async () => {
  const time = { now: 0 };
  const rig = new Rig({ now: () => time.now, after: () => () => {} });
  let runs = 0;
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 80, maxLength: 80 }), async (steps) => {
      time.now = 0;
      const expected = await play(openMemoryQueue(rig), time, steps);
      time.now = 0;
      expect(await play(await rig.queue(`run-${runs++}`), time, steps)).toEqual(expected);
    }),
    { seed: 1, numRuns: 15 },
  );
});
