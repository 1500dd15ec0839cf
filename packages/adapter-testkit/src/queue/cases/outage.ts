import { expect } from "vitest";
import { needing } from "../../case.ts";
import { expectTruthful, writeThroughOutage } from "../../fates.ts";
import { numbered } from "../../samples.ts";
import { DONE, job, jobs, MAIL, RELEASE, TOPIC } from "../jobs.ts";
import { type QueueCase, queueCase } from "../rig.ts";

export const outageCases: QueueCase[] = needing("disconnect", [
  queueCase("resumes its consumers unaided", [], async (rig) => {
    const queue = await rig.receive({ answer: DONE });
    const mail = await rig.receive({ inbox: MAIL, answer: DONE });
    await rig.passMarker();
    await rig.trial.disconnect();
    await rig.trial.eventually(() => rig.enqueue(job("a"), job("b", { to: TOPIC })));
    await queue.receiveAtLeast(["a"]);
    await mail.receiveAtLeast(["b"]);
  }),

  queueCase("delivers what it acknowledged, and nothing that it called not applied", [], async (rig) => {
    const receiver = await rig.receive({ answer: DONE });
    const fates = await writeThroughOutage(rig.trial, (id) => rig.enqueue(job(id)));
    await rig.trial.eventually(() => rig.enqueue(job("marker")));
    await receiver.receiveAtLeast(["marker", ...Object.keys(fates).filter((id) => fates[id] === "acknowledged")]);
    expectTruthful(fates, receiver.ids);
  }),

  queueCase("lets an answer from before the outage settle no other job", [], async (rig) => {
    await rig.enqueue(job("old"));
    const receiver = await rig.receive();
    const old = await receiver.next("old");
    await rig.trial.disconnect();
    await rig.trial.eventually(() => rig.enqueue(job("new")));
    await receiver.receiveAtLeast(["new"]);
    old.answer(DONE);
    await rig.passMarker();
    const closed = receiver.close();
    for (const delivery of receiver.deliveries) delivery.answer(delivery.id === "new" ? RELEASE : DONE);
    await closed;
    await (await rig.receive({ answer: DONE })).receiveAtLeast(["new"]);
  }),

  queueCase("keeps the order of a group's first runs", ["group"], async (rig) => {
    const ids = numbered("j", 30);
    await rig.enqueue(...jobs(ids, { group: "g" }));
    let hasDisconnected = false;
    const receiver = await rig.receive({
      async answer({ id }) {
        if (id !== ids[10] || hasDisconnected) return DONE;
        hasDisconnected = true;
        await rig.trial.disconnect();
        return DONE;
      },
    });
    await receiver.receiveAtLeast(ids);
    expect([...new Set(receiver.ids)]).toEqual(ids);
  }),
]);
