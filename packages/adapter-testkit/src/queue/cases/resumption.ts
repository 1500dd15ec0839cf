import type { Outcome } from "@iii-ts/core";
import { expect } from "vitest";
import { needing } from "../../case.ts";
import { DONE, job, jobs, QUEUE, retryIn } from "../jobs.ts";
import type { Delivery, Receiver } from "../receiver.ts";
import { type QueueCase, queueCase, type Rig } from "../rig.ts";

const OUTLIVING = { demand: { mayOutlive: true } };
const INTERRUPTED: Outcome = { type: "release", interrupted: true };

/** Starts the first of two jobs of one group. */
async function startFirst(rig: Rig): Promise<[Receiver, Delivery]> {
  await rig.enqueue(...jobs(["a", "b"], { group: "g" }));
  const receiver = await rig.receive(OUTLIVING);
  return [receiver, await receiver.next("a")];
}

/** What a clean stop does with a job that is still running. */
async function leave(receiver: Receiver, delivery: Delivery): Promise<void> {
  const closed = receiver.close();
  delivery.lease.leave?.();
  delivery.answer(INTERRUPTED);
  await closed;
}

export const resumptionCases: QueueCase[] = needing("resumption", [
  queueCase(
    "takes a run up after a crash, and again after a clean stop, at no cost and in order",
    [],
    async (first) => {
      const [, run] = await startFirst(first);
      await first.adapter.control.setProgress(QUEUE, "a", "50");
      const second = await first.restart();
      const between = await second.receive(OUTLIVING);
      expect(await between.takeUp(run)).toBe(true);
      const resumed = await between.next("a");
      await leave(between, resumed);
      const third = await second.restart();
      const receiver = await third.receive(OUTLIVING);
      expect(await receiver.takeUp(resumed)).toBe(true);
      const last = await receiver.next("a");
      expect(last).toMatchObject({ body: run.body, group: "g", attempts: 0, interruptions: 0 });
      expect(await third.adapter.control.get(QUEUE, "a")).toMatchObject({ status: "running", progress: "50" });
      await third.expectQuiet(receiver);
      last.answer(DONE);
      await receiver.whenStored();
      expect(await third.adapter.control.get(QUEUE, "a")).toBeUndefined();
      await receiver.next("b");
    },
  ),

  queueCase("gives a run to one taker, and ignores the outcome under its earlier lease", [], async (rig) => {
    const [earlier, run] = await startFirst(rig);
    const receiver = await rig.receive({ demand: null });
    expect(await Promise.all([receiver.takeUp(run), receiver.takeUp(run)])).toEqual([true, false]);
    expect(await receiver.takeUp(run)).toBe(false);
    run.answer(DONE);
    await earlier.whenStored();
    expect(await rig.adapter.control.get(QUEUE, "a")).toMatchObject({ status: "running" });
    (await receiver.next("a")).answer(DONE);
    await earlier.next("b");
  }),

  queueCase("counts a run that is taken up against the demand", [], async (rig) => {
    const [earlier, run] = await startFirst(rig);
    await leave(earlier, run);
    await rig.enqueue(job("other"));
    const receiver = await rig.receive({ demand: null });
    const isTakenUp = receiver.takeUp(run);
    receiver.want({ jobs: 1 });
    expect(await isTakenUp).toBe(true);
    await receiver.next("a");
    await rig.expectQuiet(receiver);
  }),

  queueCase("takes up an interrupted run only until its job starts again", [], async (rig) => {
    const [receiver, run] = await startFirst(rig);
    receiver.want({ jobs: 0 });
    run.answer(INTERRUPTED);
    await receiver.whenStored();
    expect(await receiver.takeUp(run)).toBe(true);
    const resumed = await receiver.next("a");
    expect(resumed.interruptions).toBe(0);
    receiver.want({});
    resumed.answer(INTERRUPTED);
    expect((await receiver.next("a")).interruptions).toBe(1);
    expect(await receiver.takeUp(resumed)).toBe(false);
  }),

  queueCase("refuses a run that failed, or whose job was cancelled and enqueued again", [], async (rig) => {
    await rig.enqueue(...jobs(["failed", "cancelled"]));
    const receiver = await rig.receive();
    const [failed, cancelled] = await receiver.nextAll(["failed", "cancelled"]);
    await rig.adapter.control.cancel(QUEUE, "cancelled");
    await rig.enqueue(job("cancelled", { enqueuedAt: cancelled.enqueuedAt + 1 }));
    const again = await receiver.next("cancelled");
    receiver.want({ jobs: 0 });
    failed.answer(retryIn(0));
    again.answer(INTERRUPTED);
    await receiver.whenStored();
    expect([await receiver.takeUp(failed), await receiver.takeUp(cancelled)]).toEqual([false, false]);
  }),

  queueCase("refuses a lease that it never gave", [], async (rig) => {
    const [receiver, run] = await startFirst(rig);
    const { token = "" } = run.lease;
    for (const madeUp of ["", "x", "9".repeat(40), `${token}0`, token.replace(/(?<=^.{4})./, "!")]) {
      expect(await receiver.takeUp({ ...run, lease: { ...run.lease, token: madeUp } }), madeUp).toBe(false);
    }
  }),

  queueCase("refuses the run of another job that has the same place and counts", [], async (before) => {
    const [, run] = await startFirst(before);
    const receiver = await (await before.restart()).receive();
    expect(await receiver.takeUp({ ...run, id: "b" })).toBe(false);
    expect(await receiver.takeUp(run)).toBe(true);
  }),

  queueCase("starts a job that was left to be taken up only after the grace", ["shared"], async (rig) => {
    const [earlier, run] = await startFirst(rig);
    const other = await (await rig.anotherEngine()).receive();
    await leave(earlier, run);
    const leftAt = Date.now();
    const again = await other.next("a");
    expect(again).toMatchObject({ attempts: 0, interruptions: 1 });
    expect(again.receivedAt - leftAt).toBeGreaterThan(rig.adapter.graceMs as number);
  }),
]);
