import type { Outcome } from "@iii-ts/core";
import { expect } from "vitest";
import { needing } from "../../case.ts";
import { numbered } from "../../samples.ts";
import { HOUR_MS } from "../../trial.ts";
import { DEAD, DEAD_BLOCKING, DONE, job, jobs, keepFor, MAIL, QUEUE, RELEASE, retryIn, TOPIC } from "../jobs.ts";
import { type QueueCase, queueCase } from "../rig.ts";
import { everyStatus, fillEveryStatus } from "./lookup.ts";

const IN_A = { group: "a" };

export const controlCases: QueueCase[] = needing("control", [
  queueCase("cancels waiting, delayed and running jobs, and no others", everyStatus, async (rig) => {
    expect(await rig.adapter.control.cancel(QUEUE, "unknown")).toBe(false);
    for (const status of (await fillEveryStatus(rig)).reverse()) {
      const isOver = status === "done" || status === "dead";
      expect(await rig.adapter.control.cancel(QUEUE, status), `cancelling a ${status} job`).toBe(!isOver);
      await rig.expectStatus(status, isOver ? status : undefined);
      expect(await rig.adapter.control.cancel(QUEUE, status)).toBe(false);
    }
  }),

  queueCase("takes the lease of a cancelled job, so that its outcome changes nothing", everyStatus, async (rig) => {
    const outcomes: Outcome[] = [RELEASE, retryIn(0), DEAD, keepFor(HOUR_MS)];
    const ids = numbered("j", outcomes.length);
    await rig.enqueue(...jobs(ids), job("spared"));
    const receiver = await rig.receive();
    const [spared, ...cancelled] = await receiver.nextAll(["spared", ...ids]);
    for (const id of ids) await rig.adapter.control.cancel(QUEUE, id);
    await rig.trial.eventually(() =>
      expect(
        cancelled.filter(({ isLost }) => !isLost),
        "leases not lost",
      ).toEqual([]),
    );
    expect(spared.isLost).toBe(false);
    const closed = receiver.close();
    spared.answer(DONE);
    for (const [index, outcome] of outcomes.entries()) cancelled[index]?.answer(outcome);
    await closed;
    for (const id of ids) expect(await rig.adapter.control.get(QUEUE, id)).toBeUndefined();
    await rig.expectBacklog(QUEUE, []);
  }),

  queueCase("lets no lost lease settle a later job with the same id", [], async (rig) => {
    await rig.enqueue(job("a"));
    const first = await rig.receive({ demand: { jobs: 1 } });
    const stale = await first.next("a");
    const closed = first.close();
    await rig.adapter.control.cancel(QUEUE, "a");
    await rig.enqueue(job("a", { body: '"new"' }));
    const fresh = await (await rig.receive()).next("a");
    stale.answer(DONE);
    await closed;
    expect(await rig.adapter.control.get(QUEUE, "a")).toMatchObject({ status: "running", body: '"new"' });
    expect(fresh.isLost).toBe(false);
  }),

  queueCase("moves a group on past its cancelled jobs", ["group", "runAt"], async (rig) => {
    await rig.enqueue(job("a1", { ...IN_A, runAt: Date.now() + HOUR_MS }), ...jobs(["a2", "a3", "a4"], IN_A));
    const receiver = await rig.receive();
    await rig.adapter.control.cancel(QUEUE, "a3");
    await rig.expectQuiet(receiver);
    await rig.adapter.control.cancel(QUEUE, "a1");
    const second = await receiver.next("a2");
    await rig.adapter.control.cancel(QUEUE, "a2");
    second.answer(RELEASE);
    await receiver.next("a4");
  }),

  queueCase("purges waiting and delayed jobs, and no others", everyStatus, async (rig) => {
    expect(await rig.adapter.control.purge({ queue: "unknown" })).toBe(0);
    const statuses = await fillEveryStatus(rig);
    expect(await rig.adapter.control.purge(QUEUE)).toBe(2);
    for (const status of statuses) {
      await rig.expectStatus(status, status === "waiting" || status === "delayed" ? undefined : status);
    }
  }),

  queueCase("purges over a thousand jobs", [], async (rig) => {
    await rig.enqueue(...jobs(numbered("j", 1200)));
    expect(await rig.adapter.control.purge(QUEUE)).toBe(1200);
    await rig.expectBacklog(QUEUE, []);
  }),

  queueCase("purges only the jobs up to a mark", ["mark"], async (rig) => {
    const { control } = rig.adapter;
    const beforeAny = await control.mark?.(QUEUE);
    await rig.enqueue(...jobs(["a", "b"]));
    const mark = await control.mark?.(QUEUE);
    await rig.enqueue(job("c"));
    expect([await control.purge(QUEUE, beforeAny), await control.purge(QUEUE, mark)]).toEqual([0, 2]);
    await rig.expectBacklog(QUEUE, ["c"]);
  }),

  queueCase("keeps a purged group behind its running head", ["group"], async (rig) => {
    await rig.enqueue(...jobs(["a1", "a2", "a3"], IN_A));
    const receiver = await rig.receive();
    const head = await receiver.next("a1");
    expect(await rig.adapter.control.purge(QUEUE)).toBe(2);
    await rig.enqueue(job("a4", IN_A));
    await rig.expectQuiet(receiver);
    head.answer(DONE);
    await receiver.next("a4");
  }),

  queueCase("keeps a purged group blocked", ["group", "blockGroup", "deadLetters"], async (rig) => {
    await rig.enqueue(...jobs(["a1", "a2"], IN_A));
    const receiver = await rig.receive();
    await receiver.finish(["a1"], DEAD_BLOCKING);
    await rig.expectDead(["a1"]);
    expect(await rig.adapter.control.purge(QUEUE)).toBe(1);
    await rig.enqueue(job("a3", IN_A));
    await rig.expectQuiet(receiver);
    await rig.adapter.deadLetters.redrive(QUEUE, "all");
    await receiver.finish(["a1", "a3"]);
  }),

  queueCase("collects while paused, stores outcomes, and delivers once resumed", [], async (rig) => {
    const receiver = await rig.receive({ inbox: MAIL });
    await rig.enqueue(job("a", { to: TOPIC }));
    const running = await receiver.next("a");
    await rig.adapter.control.setPaused(MAIL, true);
    await rig.enqueue(job("b", { to: TOPIC }));
    running.answer(DONE);
    await rig.trial.eventually(async () => expect(await rig.adapter.control.get(MAIL, "a")).toBeUndefined());
    await rig.expectQuiet(receiver);
    await rig.adapter.control.setPaused(MAIL, false);
    await receiver.next("b");
  }),

  queueCase("shows a pause in the stats", ["inspect"], async (rig) => {
    await rig.enqueue(job("a"));
    for (const paused of [true, false]) {
      await rig.adapter.control.setPaused(QUEUE, paused);
      await rig.expectStats({ paused, waiting: 1 });
    }
  }),
]);
