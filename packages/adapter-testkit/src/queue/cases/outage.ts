import { expect } from "vitest";
import { canDisconnect, needing } from "../../case.ts";
import { numbered } from "../../samples.ts";
import { DONE, job, jobs, MAIL, RELEASE, TOPIC } from "../jobs.ts";
import { honours, type QueueCase, queueCase } from "../rig.ts";

export const outageCases: QueueCase[] = needing(canDisconnect, [
  queueCase("resumes its consumers unaided", [], async (rig) => {
    const queue = await rig.receive({ answer: DONE });
    const mail = await rig.receive({ inbox: MAIL, answer: DONE });
    await rig.passMarker();
    await rig.trial.harness.disconnect?.();
    await rig.trial.eventually(() => rig.enqueue(job("a"), job("b", { to: TOPIC })));
    await queue.receiveAtLeast(["a"]);
    await mail.receiveAtLeast(["b"]);
  }),

  queueCase("delivers what it acknowledged, and nothing that it called not applied", [], async (rig) => {
    const receiver = await rig.receive({ answer: DONE });
    const fates = await rig.trial.callThroughOutage((index) => rig.enqueue(job(`j${index}`)));
    const withFate = (wanted: string): string[] => fates.flatMap((fate, index) => (fate === wanted ? `j${index}` : []));
    await rig.trial.eventually(() => rig.enqueue(job("marker")));
    await receiver.receiveAtLeast([...withFate("acknowledged"), "marker"]);
    expect(withFate("NOT_APPLIED").filter((id) => receiver.ids.includes(id))).toEqual([]);
  }),

  queueCase("lets an answer from before the outage settle no other job", [], async (rig) => {
    await rig.enqueue(job("old"));
    const receiver = await rig.receive();
    const old = await receiver.next("old");
    await rig.trial.harness.disconnect?.();
    await rig.trial.eventually(() => rig.enqueue(job("new")));
    await receiver.receiveAtLeast(["new"]);
    old.answer(DONE);
    await rig.passMarker();
    const closed = receiver.close();
    for (const delivery of receiver.deliveries) delivery.answer(delivery.id === "new" ? RELEASE : DONE);
    await closed;
    await (await rig.receive({ answer: DONE })).receiveAtLeast(["new"]);
  }),

  queueCase("keeps the order of a group's first runs", [honours("group")], async (rig) => {
    const ids = numbered("j", 30);
    await rig.enqueue(...jobs(ids, { group: "g" }));
    let hasDisconnected = false;
    const receiver = await rig.receive({
      async answer({ id }) {
        if (id !== ids[10] || hasDisconnected) return DONE;
        hasDisconnected = true;
        await rig.trial.harness.disconnect?.();
        return DONE;
      },
    });
    await receiver.receiveAtLeast(ids);
    expect([...new Set(receiver.ids)]).toEqual(ids);
  }),
]);
