import { expect } from "vitest";
import { numbered } from "../../samples.ts";
import { DONE, INTERRUPTED, job, jobs, QUEUE, RELEASE } from "../jobs.ts";
import { type QueueCase, queueCase } from "../rig.ts";

export const deliveryCases: QueueCase[] = [
  queueCase("delivers a job that was enqueued before any consumer, as it was given", [], async (rig) => {
    const content = { body: '{"n":1}', headers: '{"trace":[]}', enqueuedAt: Date.now() - 1234, functionId: "a::b" };
    expect(await rig.enqueue(job("a", content))).toEqual(["a"]);
    const delivery = await (await rig.receive()).next("a");
    expect(delivery).toMatchObject({ ...content, attempts: 0, interruptions: 0 });
  }),

  queueCase("wakes a consumer that is waiting, and invents no fields", [], async (rig) => {
    const receiver = await rig.receive();
    await rig.expectQuiet(receiver);
    await rig.enqueue(job("a"));
    const { headers, group, dedupKey, priority = 0 } = await receiver.next("a");
    expect({ headers, group, dedupKey, priority }).toEqual({ priority: 0 });
  }),

  queueCase("gives the ids of a batch in order, whatever their inboxes", [], async (rig) => {
    const other = { queue: "other" };
    expect(await rig.enqueue()).toEqual([]);
    expect(await rig.enqueue(job("c"), job("a", { to: other }), job("b"))).toEqual(["c", "a", "b"]);
    await rig.expectBacklog(QUEUE, ["c", "b"]);
    await rig.expectBacklog(other, ["a"]);
  }),

  queueCase("keeps the order of calls that were not awaited, then of each array", [], async (rig) => {
    const ids = numbered("j", 60).reverse();
    const batches = Array.from({ length: 20 }, (_, index) => ids.slice(index * 3, index * 3 + 3));
    await Promise.all(batches.map((batch) => rig.enqueue(...jobs(batch))));
    await rig.expectBacklog(QUEUE, ids);
  }),

  queueCase("delivers a batch of over a thousand jobs once each", [], async (rig) => {
    const ids = numbered("j", 1200);
    await rig.enqueue(...jobs(ids));
    const receiver = await rig.receive({ demand: { jobs: 1200 } });
    expect((await receiver.take(1200)).map(({ id }) => id).sort()).toEqual(ids);
    await rig.expectQuiet(receiver);
  }),

  queueCase("never delivers a done job again", [], async (rig) => {
    await rig.enqueue(...jobs(["a", "b"]));
    const receiver = await rig.receive({ demand: { jobs: 1 } });
    await receiver.finish(["a", "b"]);
    await receiver.close();
    await rig.expectBacklog(QUEUE, []);
  }),

  queueCase("delivers a released job again, and counts only interruptions", [], async (rig) => {
    await rig.enqueue(job("a"));
    const receiver = await rig.receive();
    await receiver.finish(["a"], RELEASE);
    const second = await receiver.next("a");
    expect(second).toMatchObject({ attempts: 0, interruptions: 0 });
    second.answer(INTERRUPTED);
    await receiver.finish(["a"], INTERRUPTED);
    expect(await receiver.next("a")).toMatchObject({ attempts: 0, interruptions: 2, body: job("a").body });
  }),

  queueCase("outlasts a broker's limit on redeliveries", [], async (rig) => {
    await rig.enqueue(job("a"));
    const receiver = await rig.receive();
    await receiver.finish(Array(25).fill("a"), RELEASE);
    await receiver.next("a");
  }),

  queueCase("gives each job to one of the consumers that compete", [], async (rig) => {
    const options = { demand: { jobs: 3 }, answer: DONE };
    const receivers = [await rig.receive(options), await rig.receive(options)];
    const ids = numbered("j", 60);
    await rig.enqueue(...jobs(ids));
    await rig.trial.eventually(() => expect(receivers.flatMap((receiver) => receiver.ids).sort()).toEqual(ids));
  }),

  queueCase("leaves a job with its consumer until it answers, then passes a released one on", [], async (rig) => {
    await rig.enqueue(job("a"));
    const first = await rig.receive({ demand: { jobs: 1 } });
    const held = await first.next("a");
    const second = await rig.receive();
    await rig.enqueue(job("b"));
    await second.finish(["b"]);
    await rig.expectQuiet(first, second);
    expect(held.isLost).toBe(false);
    const closed = first.close();
    held.answer(RELEASE);
    await closed;
    await second.next("a");
  }),

  queueCase("closes a consumer only once its deliveries are answered, and delivers no more", [], async (rig) => {
    await rig.enqueue(job("a"));
    const receiver = await rig.receive();
    const held = await receiver.next("a");
    let isClosed = false;
    const closed = receiver.close().then(() => {
      isClosed = true;
    });
    await rig.enqueue(job("b"));
    await rig.expectQuiet(receiver);
    expect(isClosed, "closed with a delivery unanswered").toBe(false);
    held.answer(DONE);
    await closed;
    await rig.expectBacklog(QUEUE, ["b"]);
  }),

  queueCase("is destroyed without waiting for deliveries, and takes a late answer quietly", [], async (rig) => {
    await rig.enqueue(...jobs(["a", "b"]));
    const receiver = await rig.receive({ demand: { jobs: 1 } });
    const held = await receiver.next("a");
    await rig.trial.destroy(rig.adapter);
    held.answer(DONE);
    await (await rig.anotherEngine()).passMarker();
    receiver.expectNoneUntaken();
  }),
];
