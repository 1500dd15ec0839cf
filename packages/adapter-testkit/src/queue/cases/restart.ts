import { expect } from "vitest";
import { needing } from "../../case.ts";
import { CLOCK_SLACK_MS } from "../../trial.ts";
import { AUDIT, DEAD_BLOCKING, DONE, job, jobs, MAIL, QUEUE, retryIn, TOPIC } from "../jobs.ts";
import { type QueueCase, queueCase } from "../rig.ts";
import { expectInboxes } from "./inspect.ts";
import { everyStatus, fillEveryStatus } from "./lookup.ts";

export const restartCases: QueueCase[] = needing("durable", [
  queueCase("keeps waiting jobs in order, ahead of new ones", [], async (before) => {
    await before.enqueue(...jobs(["c", "a"]));
    const rig = await before.restart();
    await rig.enqueue(job("b"));
    const receiver = await rig.receive({ demand: { jobs: 1 }, answer: DONE });
    await receiver.receiveAtLeast(["a", "b", "c"]);
    expect([...new Set(receiver.ids)]).toEqual(["c", "a", "b"]);
  }),

  queueCase("runs an unanswered job again, at the head of its group, using no attempt", [], async (before) => {
    const group = before.honours("group") ? "g" : undefined;
    await before.enqueue(...jobs(["a", "b"], { group }));
    await (await before.receive({ demand: { jobs: 1 } })).next("a");
    const rig = await before.restart();
    const receiver = await rig.receive({ answer: DONE });
    await receiver.receiveAtLeast(["a", "b"]);
    if (group) expect(receiver.ids[0]).toBe("a");
    // A broker that cannot look a job up cannot tell one that ran from one that was only fetched.
    const counts = rig.adapter.control ? { attempts: 0, interruptions: 1 } : { attempts: 0 };
    expect(receiver.deliveries.find(({ id }) => id === "a")).toMatchObject(counts);
  }),

  queueCase("remembers which subscriptions collect", [], async (before) => {
    await before.collect(MAIL);
    await before.collect(AUDIT);
    await before.adapter.unsubscribe(AUDIT);
    const rig = await before.restart();
    await rig.enqueue(job("a", { to: TOPIC }));
    await (await rig.receive({ inbox: MAIL })).next("a");
    await rig.expectBacklog(AUDIT, []);
  }),

  queueCase("keeps a backoff and its count of attempts", ["retry"], async (before) => {
    await before.enqueue(job("a"));
    const receiver = await before.receive();
    const delivery = await receiver.next("a");
    const closed = receiver.close();
    const retry = retryIn(250);
    delivery.answer(retry);
    await closed;
    const again = await (await (await before.restart()).receive()).next("a");
    expect(again.attempts).toBe(1);
    expect(again.receivedAt).toBeGreaterThanOrEqual(retry.at - CLOCK_SLACK_MS);
  }),

  queueCase("keeps dead letters", ["deadLetters"], async (before) => {
    await before.bury(...jobs(["a", "b"]));
    await (await before.restart()).expectDead(["b", "a"]);
  }),

  queueCase("keeps a group blocked", ["group", "blockGroup", "deadLetters"], async (before) => {
    await before.enqueue(...jobs(["a1", "a2"], { group: "a" }));
    await (await before.receive()).finish(["a1"], DEAD_BLOCKING);
    await before.expectDead(["a1"]);
    const rig = await before.restart();
    const receiver = await rig.receive();
    await rig.expectQuiet(receiver);
    await rig.adapter.deadLetters.redrive(QUEUE, "all");
    await receiver.finish(["a1", "a2"]);
  }),

  queueCase("keeps dedup keys", ["dedupKey"], async (before) => {
    await before.enqueue(job("a", { dedupKey: "k" }));
    expect(await (await before.restart()).enqueue(job("b", { dedupKey: "k" }))).toEqual(["a"]);
  }),

  queueCase("finds its inboxes and their counts", ["inspect"], async (before) => {
    await before.collect(MAIL);
    await before.enqueue(...jobs(["a", "b"]));
    const rig = await before.restart();
    await expectInboxes(rig, [QUEUE, MAIL]);
    await rig.expectStats({ waiting: 2, consumers: 0 });
  }),

  queueCase("keeps statuses, results and a pause", ["control", ...everyStatus], async (before) => {
    await fillEveryStatus(before);
    await before.adapter.control.setPaused(QUEUE, true);
    const rig = await before.restart();
    await rig.expectQuiet(await rig.receive());
    for (const status of ["done", "dead", "delayed", "waiting"] as const) await rig.expectStatus(status, status);
  }),
]);
