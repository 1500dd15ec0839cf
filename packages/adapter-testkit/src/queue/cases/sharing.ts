import { expect } from "vitest";
import { needing } from "../../case.ts";
import { numbered } from "../../samples.ts";
import { HOUR_MS } from "../../trial.ts";
import { DONE, job, jobs, keepFor, MAIL, QUEUE, TOPIC } from "../jobs.ts";
import { type QueueCase, queueCase } from "../rig.ts";
import { expectGroupOrder } from "./groups.ts";
import { expectInboxes } from "./inspect.ts";
import { watchFor } from "./lookup.ts";
import { expectOneAllowance } from "./scheduling.ts";

export const sharingCases: QueueCase[] = needing("shared", [
  queueCase("gives each job to one engine", [], async (rig) => {
    const other = await rig.anotherEngine();
    const options = { demand: { jobs: 3 }, answer: DONE };
    const receivers = [await rig.receive(options), await other.receive(options)];
    const ids = numbered("j", 80);
    await Promise.all(ids.map((id, index) => (index % 2 ? rig : other).enqueue(job(id))));
    await rig.trial.eventually(() => expect(receivers.flatMap((receiver) => receiver.ids).sort()).toEqual(ids));
  }),

  queueCase("gives copies to another engine's subscription from the moment it is made", [], async (rig) => {
    const other = await rig.anotherEngine();
    await rig.enqueue(job("early", { to: TOPIC }));
    const receiver = await other.receive({ inbox: MAIL });
    await rig.enqueue(job("a", { to: TOPIC }));
    await receiver.next("a");
  }),

  queueCase("keeps collecting while another engine has a consumer", [], async (rig) => {
    const other = await rig.anotherEngine();
    const receiver = await other.receive({ inbox: MAIL });
    await other.passMarker();
    await rig.collect(MAIL);
    await rig.adapter.unsubscribe(MAIL);
    await rig.enqueue(job("a", { to: TOPIC }));
    await receiver.finish(["a"]);
    await receiver.close();
    await other.adapter.unsubscribe(MAIL);
    await rig.enqueue(job("missed", { to: TOPIC }));
    await rig.expectBacklog(MAIL, []);
  }),

  queueCase("takes over the job of an engine that has gone", [], async (rig) => {
    const other = await rig.anotherEngine();
    await rig.enqueue(job("a"));
    await (await other.receive()).next("a");
    const receiver = await rig.receive();
    await rig.expectQuiet(receiver);
    await rig.trial.destroy(other.adapter);
    expect(await receiver.next("a")).toMatchObject({ attempts: 0 });
    if (rig.adapter.inspect) await rig.expectStats({ consumers: 1 });
  }),

  queueCase("keeps each group in order across engines", ["group"], async (rig) => {
    await expectGroupOrder(rig, [rig, await rig.anotherEngine()]);
  }),

  queueCase("shares a rate limit", ["rateLimit"], async (rig) => {
    await expectOneAllowance(rig, [rig, await rig.anotherEngine()]);
  }),

  queueCase("admits one of two engines' duplicates", ["dedupKey"], async (rig) => {
    const other = await rig.anotherEngine();
    const [mine, theirs] = await Promise.all([
      rig.enqueue(job("mine", { dedupKey: "k" })),
      other.enqueue(job("theirs", { dedupKey: "k" })),
    ]);
    expect(theirs).toEqual(mine);
    await rig.expectBacklog(QUEUE, mine);
  }),

  queueCase("redrives a dead letter once when two engines try at the same time", ["deadLetters"], async (rig) => {
    const other = await rig.anotherEngine();
    await rig.bury(...jobs(["a", "b"]));
    const [mine, theirs] = await Promise.all([
      rig.adapter.deadLetters.redrive(QUEUE, "all"),
      other.adapter.deadLetters.redrive(QUEUE, "all"),
    ]);
    expect(mine + theirs).toBe(2);
    await rig.expectBacklog(QUEUE, ["a", "b"]);
  }),

  queueCase("shows the inboxes and consumers of all engines", ["inspect"], async (rig) => {
    const other = await rig.anotherEngine();
    await other.enqueue(job("a"));
    await other.receive({ inbox: MAIL });
    await expectInboxes(rig, [QUEUE, MAIL]);
    await rig.receive({ inbox: MAIL });
    await rig.expectStats({ consumers: 2 }, MAIL);
  }),

  queueCase("pauses, cancels and watches across engines", ["control"], async (rig) => {
    const other = await rig.anotherEngine();
    const receiver = await other.receive();
    await rig.adapter.control.setPaused(QUEUE, true);
    await rig.enqueue(...jobs(["cancelled", "watched"]));
    await other.expectQuiet(receiver);
    await rig.adapter.control.setPaused(QUEUE, false);
    const [cancelled, watched] = await receiver.nextAll(["cancelled", "watched"]);
    expect(await rig.adapter.control.cancel(QUEUE, "cancelled")).toBe(true);
    await rig.trial.eventually(() => expect(cancelled.isLost, "the lease is lost").toBe(true));
    const told = watchFor(rig, "watched", "done");
    watched.answer(keepFor(HOUR_MS));
    await told();
  }),
]);
