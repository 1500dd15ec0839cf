import type { Inbox } from "@iii-ts/core";
import { expect } from "vitest";
import { needing } from "../../case.ts";
import { CLOCK_SLACK_MS, HOUR_MS } from "../../trial.ts";
import { AUDIT, DONE, job, jobs, MAIL, QUEUE, TOPIC } from "../jobs.ts";
import { type QueueCase, queueCase, type Rig } from "../rig.ts";

export function expectInboxes(rig: Rig, expected: Inbox[]): Promise<void> {
  return rig.trial.eventually(async () => {
    const inboxes = await rig.adapter.inspect.inboxes();
    expect(inboxes).toEqual(expect.arrayContaining(expected));
    expect(inboxes).toHaveLength(expected.length);
  });
}

export const inspectCases: QueueCase[] = needing("inspect", [
  queueCase("knows an inbox from its first job or consumer, and not from a look at it", [], async (rig) => {
    expect(await rig.adapter.inspect.stats({ queue: "unknown" })).toBeUndefined();
    expect(await rig.adapter.inspect.stats(AUDIT)).toBeUndefined();
    await rig.enqueue(job("a"), job("b", { to: { topic: "unheard" } }));
    await rig.collect(MAIL);
    await expectInboxes(rig, [QUEUE, MAIL]);
    expect(await rig.adapter.inspect.stats({ queue: "unknown" })).toBeUndefined();
  }),

  queueCase("counts waiting and running jobs down to nothing", [], async (rig) => {
    await rig.enqueue(...jobs(["a", "b", "c"]));
    await rig.expectStats({ waiting: 3, delayed: 0, running: 0, dead: 0, consumers: 0, paused: false });
    const receiver = await rig.receive();
    const held = await receiver.take(3);
    await rig.expectStats({ waiting: 0, running: 3 });
    for (const delivery of held) delivery.answer(DONE);
    await receiver.close();
    await rig.expectStats({ waiting: 0, delayed: 0, running: 0, dead: 0 });
  }),

  queueCase("counts the jobs behind the head of a group as waiting", ["group"], async (rig) => {
    await rig.enqueue(...jobs(["a", "b", "c"], { group: "g" }));
    await rig.expectStats({ waiting: 3 });
  }),

  queueCase("counts delayed jobs apart", ["runAt"], async (rig) => {
    await rig.enqueue(job("later", { runAt: Date.now() + HOUR_MS }), job("now"));
    await rig.expectStats({ waiting: 1, delayed: 1 });
  }),

  queueCase("tells when the oldest waiting job was enqueued, whatever its priority", ["control"], async (rig) => {
    const start = Date.now() - HOUR_MS;
    const urgent = rig.honours("priority") ? 9 : undefined;
    if (rig.honours("runAt")) await rig.enqueue(job("later", { enqueuedAt: start, runAt: Date.now() + HOUR_MS }));
    await rig.enqueue(
      job("a", { enqueuedAt: start + 1, functionId: "zip" }),
      job("b", { enqueuedAt: start + 2 }),
      job("c", { enqueuedAt: start + 3, priority: urgent }),
    );
    for (const [index, id] of ["a", "b", "c"].entries()) {
      await rig.expectStats({ oldestAt: start + index + 1 });
      await rig.adapter.control.cancel(QUEUE, id);
    }
    await rig.expectStats({ waiting: 0 });
    expect((await rig.adapter.inspect.stats(QUEUE))?.oldestAt).toBeUndefined();
  }),

  queueCase("counts dead letters as they come and go", ["deadLetters"], async (rig) => {
    await rig.bury(...jobs(["a", "b", "c"]));
    await rig.expectStats({ waiting: 0, running: 0, dead: 3 });
    await rig.adapter.deadLetters.redrive(QUEUE, ["a"]);
    await rig.adapter.deadLetters.discard(QUEUE, ["b"]);
    await rig.expectStats({ waiting: 1, dead: 1 });
  }),

  queueCase("counts consumers, and times how long there have been none", [], async (rig) => {
    const receivers = [await rig.receive({ inbox: MAIL }), await rig.receive({ inbox: MAIL })];
    await rig.expectStats({ consumers: 2, collecting: true }, MAIL);
    expect((await rig.adapter.inspect.stats(MAIL))?.idleMs).toBeUndefined();
    const closedAt = Date.now();
    for (const receiver of receivers) await receiver.close();
    await rig.expectStats({ consumers: 0, collecting: true }, MAIL);
    const idleMs = (await rig.adapter.inspect.stats(MAIL))?.idleMs ?? 0;
    expect(idleMs).toBeGreaterThanOrEqual(0);
    expect(idleMs).toBeLessThanOrEqual(Date.now() - closedAt + CLOCK_SLACK_MS);
  }),

  queueCase("shows an unsubscribed inbox, with its backlog, as not collecting", [], async (rig) => {
    await rig.collect(MAIL);
    await rig.enqueue(job("a", { to: TOPIC }));
    await rig.adapter.unsubscribe(MAIL);
    await rig.expectStats({ collecting: false, waiting: 1 }, MAIL);
    await expectInboxes(rig, [MAIL]);
  }),

  queueCase("removes an inbox with all its jobs, and lets its name start afresh", [], async (rig) => {
    const held = { group: rig.honours("group") ? "g" : undefined, dedupKey: rig.honours("dedupKey") ? "k" : undefined };
    if (rig.adapter.deadLetters) await rig.bury(job("dead"));
    await rig.enqueue(job("old", held));
    await rig.adapter.inspect.remove(QUEUE);
    await expectInboxes(rig, []);
    await rig.trial.eventually(async () => expect(await rig.adapter.inspect.stats(QUEUE)).toBeUndefined());
    await rig.enqueue(job("new", held));
    await rig.expectStats({ waiting: 1, dead: 0 });
    await rig.expectBacklog(QUEUE, ["new"]);
  }),

  queueCase("gives no more copies to a subscription that was removed", [], async (rig) => {
    await rig.adapter.inspect.remove({ queue: "unknown" });
    await rig.collect(MAIL);
    await rig.collect(AUDIT);
    await rig.adapter.inspect.remove(MAIL);
    await rig.enqueue(job("a", { to: TOPIC }));
    await expectInboxes(rig, [AUDIT]);
    await rig.expectBacklog(MAIL, []);
    await rig.expectBacklog(AUDIT, ["a"]);
  }),
]);
