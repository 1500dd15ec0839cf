import { SERIAL_GROUP } from "@iii-ts/core";
import { expect } from "vitest";
import { numbered } from "../../samples.ts";
import { AUDIT, DONE, job, jobs, MAIL, RELEASE, TOPIC } from "../jobs.ts";
import { type QueueCase, queueCase } from "../rig.ts";

export const topicCases: QueueCase[] = [
  queueCase("gives each subscription its own copy, with the same id", [], async (rig) => {
    const mail = await rig.receive({ inbox: MAIL });
    const audit = await rig.receive({ inbox: AUDIT });
    expect(await rig.enqueue(job("a", { to: TOPIC, body: "[1]" }))).toEqual(["a"]);
    await mail.finish(["a"], RELEASE);
    await mail.finish(["a"]);
    expect(await audit.next("a")).toMatchObject({ body: "[1]", attempts: 0 });
    await rig.expectQuiet(mail, audit);
  }),

  queueCase("accepts a job for a topic with no subscription, and keeps it for nobody", [], async (rig) => {
    expect(await rig.enqueue(job("early", { to: TOPIC }))).toEqual(["early"]);
    await rig.expectBacklog(MAIL, []);
  }),

  queueCase("gives the only copy to a subscription that is named", [], async (rig) => {
    await rig.collect(AUDIT);
    await rig.enqueue(job("a", { to: MAIL }));
    await rig.expectBacklog(MAIL, ["a"]);
    await rig.expectBacklog(AUDIT, []);
  }),

  queueCase("keeps the order of copies and named jobs that were not awaited", [], async (rig) => {
    await rig.collect(MAIL);
    const ids = numbered("j", 20);
    await Promise.all(ids.map((id, index) => rig.enqueue(job(id, { to: index % 2 ? MAIL : TOPIC }))));
    await rig.expectBacklog(MAIL, ids);
  }),

  queueCase("keeps a queue and a topic of the same name apart", [], async (rig) => {
    const queue = { queue: "same" };
    const subscription = { topic: "same", subscription: "same" };
    await rig.collect(subscription);
    await rig.enqueue(job("queued", { to: queue }), job("published", { to: { topic: "same" } }));
    await rig.expectBacklog(queue, ["queued"]);
    await rig.expectBacklog(subscription, ["published"]);
  }),

  queueCase("shares a subscription's copies among its consumers", [], async (rig) => {
    const options = { inbox: MAIL, answer: DONE };
    const receivers = [await rig.receive(options), await rig.receive(options)];
    const ids = numbered("j", 20);
    await rig.enqueue(...jobs(ids, { to: TOPIC }));
    await rig.passMarker();
    await rig.trial.eventually(() => expect(receivers.flatMap((receiver) => receiver.ids).sort()).toEqual(ids));
  }),

  queueCase("collects after its consumer closes, until it is unsubscribed, and keeps the backlog", [], async (rig) => {
    await rig.collect(MAIL);
    await rig.collect(AUDIT);
    await rig.enqueue(job("kept", { to: TOPIC }));
    await rig.adapter.unsubscribe(MAIL);
    await rig.enqueue(job("missed", { to: TOPIC }));
    await rig.collect(MAIL);
    await rig.enqueue(job("resumed", { to: TOPIC }));
    await rig.expectBacklog(MAIL, ["kept", "resumed"]);
    await rig.expectBacklog(AUDIT, ["kept", "missed", "resumed"]);
  }),

  queueCase("lets an unknown subscription be unsubscribed", [], async (rig) => {
    await rig.adapter.unsubscribe(MAIL);
    await rig.enqueue(job("missed", { to: TOPIC }));
    await rig.expectBacklog(MAIL, []);
  }),

  queueCase("runs the copies of a serial subscription one at a time", ["group"], async (rig) => {
    const serial = await rig.receive({ inbox: MAIL, serial: true });
    const parallel = await rig.receive({ inbox: AUDIT });
    await rig.enqueue(...jobs(["a", "b", "c"], { to: TOPIC }));
    await parallel.nextAll(["a", "b", "c"]);
    const first = await serial.next("a");
    expect(first.group).toBe(SERIAL_GROUP);
    await rig.expectQuiet(serial);
    first.answer(RELEASE);
    await serial.finish(["a", "b", "c"]);
  }),

  queueCase("stays serial while no consumer is open", ["group"], async (rig) => {
    await (await rig.receive({ inbox: MAIL, serial: true })).close();
    await rig.enqueue(...jobs(["a", "b"], { to: TOPIC }));
    const receiver = await rig.receive({ inbox: MAIL, serial: true });
    await receiver.next("a");
    await rig.expectQuiet(receiver);
  }),

  queueCase("stops being serial when a consumer subscribes without it", ["group"], async (rig) => {
    await (await rig.receive({ inbox: MAIL, serial: true })).close();
    const receiver = await rig.receive({ inbox: MAIL });
    await rig.enqueue(...jobs(["a", "b"], { to: TOPIC }));
    await receiver.nextAll(["a", "b"]);
  }),
];
