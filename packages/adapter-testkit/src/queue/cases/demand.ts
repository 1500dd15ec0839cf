import { expect } from "vitest";
import { jsonOfSize, numbered } from "../../samples.ts";
import { DONE, job, jobs, MAIL } from "../jobs.ts";
import { type QueueCase, queueCase } from "../rig.ts";

export const demandCases: QueueCase[] = [
  queueCase("delivers nothing until a consumer states its demand", [], async (rig) => {
    await rig.enqueue(job("a"));
    const receiver = await rig.receive({ demand: null });
    await rig.expectQuiet(receiver);
    receiver.want({ jobs: 1 });
    await receiver.next("a");
  }),

  queueCase("keeps unanswered deliveries within the demand as it rises and falls", [], async (rig) => {
    await rig.enqueue(...jobs(numbered("j", 8)));
    const receiver = await rig.receive({ demand: { jobs: 2 } });
    const held = await receiver.take(2);
    await rig.expectQuiet(receiver);
    held.pop()?.answer(DONE);
    held.push(...(await receiver.take(1)));
    receiver.want({ jobs: 4 });
    held.push(...(await receiver.take(2)));
    await rig.expectQuiet(receiver);
    receiver.want({ jobs: 1 });
    for (const delivery of held.splice(1)) delivery.answer(DONE);
    await rig.expectQuiet(receiver);
    held.pop()?.answer(DONE);
    await receiver.take(1);
    await rig.expectQuiet(receiver);
  }),

  queueCase("stops at the job that reaches the bound on bytes", [], async (rig) => {
    await rig.enqueue(...jobs(numbered("j", 5), { body: jsonOfSize(100) }));
    const receiver = await rig.receive({ demand: { bytes: 150 } });
    const [first] = await receiver.take(2);
    await rig.expectQuiet(receiver);
    first?.answer(DONE);
    await receiver.take(1);
    await rig.expectQuiet(receiver);
  }),

  queueCase("delivers a job that is larger than the bound on bytes", [], async (rig) => {
    await rig.enqueue(...jobs(["a", "b"], { body: jsonOfSize(1000) }));
    await (await rig.receive({ demand: { bytes: 1 } })).finish(["a", "b"]);
  }),

  queueCase("passes over the jobs of other functions, which wait unharmed", ["routing"], async (rig) => {
    const absent = numbered("absent", 30);
    await rig.enqueue(...jobs(absent, { functionId: "absent" }), job("live"));
    const receiver = await rig.receive({ demand: { jobs: 1, functions: new Set(["work"]) } });
    await receiver.finish(["live"]);
    await rig.expectQuiet(receiver);
    receiver.want({ functions: new Set(["work", "absent"]) });
    for (const delivery of await receiver.nextAll(absent)) {
      expect(delivery).toMatchObject({ attempts: 0, interruptions: 0 });
    }
  }),

  queueCase("delivers nothing for an empty set of functions", ["routing"], async (rig) => {
    await rig.enqueue(job("a"));
    const receiver = await rig.receive({ demand: { functions: new Set() } });
    await rig.expectQuiet(receiver);
    receiver.want({});
    await receiver.next("a");
  }),

  queueCase("gives each consumer the jobs of its own functions", ["routing"], async (rig) => {
    const left = await rig.receive({ demand: { functions: new Set(["left"]) } });
    const right = await rig.receive({ demand: { functions: new Set(["right"]) } });
    await rig.enqueue(...jobs(["l1", "l2"], { functionId: "left" }), ...jobs(["r1", "r2"], { functionId: "right" }));
    await left.nextAll(["l1", "l2"]);
    await right.nextAll(["r1", "r2"]);
  }),

  queueCase("holds up only the group of a job whose function is absent", ["routing", "group"], async (rig) => {
    await rig.enqueue(job("a1", { group: "a", functionId: "absent" }), job("a2", { group: "a" }));
    await rig.enqueue(job("b1", { group: "b" }));
    const receiver = await rig.receive({ demand: { jobs: 1, functions: new Set(["work"]) } });
    await receiver.finish(["b1"]);
    await rig.expectQuiet(receiver);
    receiver.want({ functions: new Set(["work", "absent"]) });
    await receiver.finish(["a1", "a2"]);
  }),

  queueCase("names no function on the jobs of a subscription", [], async (rig) => {
    await rig.enqueue(job("a", { to: MAIL }));
    expect((await (await rig.receive({ inbox: MAIL })).next("a")).functionId).toBeUndefined();
  }),
];
