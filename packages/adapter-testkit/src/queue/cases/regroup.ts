import { expect } from "vitest";
import { needing } from "../../case.ts";
import { HOUR_MS } from "../../trial.ts";
import { DEAD_BLOCKING, job, jobs, QUEUE } from "../jobs.ts";
import { type QueueCase, queueCase, type Rig } from "../rig.ts";

async function regroup(rig: Rig, group: string, ...ids: string[]): Promise<void> {
  await rig.adapter.control.regroup?.(QUEUE, new Map(ids.map((id) => [id, group])));
}

/** Exactly these jobs run, one at a time, though there is room for more. */
async function expectLine(rig: Rig, ids: readonly string[]): Promise<void> {
  const receiver = await rig.receive();
  for (const id of ids) {
    const delivery = await receiver.next(id);
    await rig.expectQuiet(receiver);
    delivery.answer({ type: "done" });
  }
  await rig.expectQuiet(receiver);
  await receiver.close();
}

export const regroupCases: QueueCase[] = needing("regroup", [
  queueCase("puts each job at its place in enqueue order, whichever is moved first", [], async (rig) => {
    await rig.enqueue(job("a"), job("b", { group: "g" }), job("c", { group: "old" }), job("d"));
    await rig.enqueue(job("e", { group: "g" }), job("f", { group: "old" }));
    await regroup(rig, "g", "d", "unknown");
    await regroup(rig, "g", "a", "f", "c", "d");
    await rig.enqueue(job("last", { group: "g" }));
    await expectLine(rig, ["a", "b", "c", "d", "e", "f", "last"]);
  }),

  queueCase("lets the old group move on, and the new one wait for a delayed job", ["runAt"], async (rig) => {
    await rig.enqueue(job("delayed", { group: "old", runAt: Date.now() + HOUR_MS }), job("free", { group: "old" }));
    await rig.enqueue(job("held", { group: "g" }));
    await regroup(rig, "g", "delayed");
    await expectLine(rig, ["free"]);
    await rig.adapter.control.cancel(QUEUE, "delayed");
    await expectLine(rig, ["held"]);
  }),

  queueCase("leaves a running job where it is, and at the head", ["routing"], async (rig) => {
    await rig.enqueue(job("older", { functionId: "away" }), job("running", { group: "g" }));
    const receiver = await rig.receive({ demand: { functions: new Set(["work"]) } });
    const running = await receiver.next("running");
    await regroup(rig, "other", "running");
    await regroup(rig, "g", "older");
    await expectLine(rig, []);
    running.answer({ type: "done" });
    await receiver.close();
    await expectLine(rig, ["older"]);
  }),

  queueCase("redrives a dead job to the back of its new group", ["deadLetters"], async (rig) => {
    await rig.bury(job("dead"));
    await rig.enqueue(job("a", { group: "g" }));
    await regroup(rig, "g", "dead");
    await rig.adapter.deadLetters.redrive(QUEUE, "all");
    await expectLine(rig, ["a", "dead"]);
  }),

  queueCase("carries a dead job's block to its new group", ["blockGroup", "deadLetters"], async (rig) => {
    await rig.enqueue(...jobs(["dead", "behind", "freed"], { group: "old" }));
    const receiver = await rig.receive();
    await receiver.finish(["dead"], DEAD_BLOCKING);
    await receiver.close();
    await regroup(rig, "g", "behind", "dead");
    await expectLine(rig, ["freed"]);
    expect(await rig.adapter.deadLetters.redrive(QUEUE, "all")).toBe(1);
    await expectLine(rig, ["dead", "behind"]);
  }),
]);
