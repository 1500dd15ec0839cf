import { setImmediate as nextTurn } from "node:timers/promises";
import { expect } from "vitest";
import { needing } from "../../case.ts";
import { numbered } from "../../samples.ts";
import { DEAD, DEAD_BLOCKING, DONE, INTERRUPTED, job, jobs, QUEUE, RELEASE, retryIn } from "../jobs.ts";
import type { Receiver } from "../receiver.ts";
import { type QueueCase, queueCase, type Rig } from "../rig.ts";

const IN_A = { group: "a" };

/** Busy consumers, one on each rig, never overlap or reorder the jobs of a group. */
export async function expectGroupOrder(rig: Rig, consumerRigs: readonly Rig[]): Promise<void> {
  const groups = numbered("g", 5);
  const events = new Map<string | undefined, string[]>(groups.map((group) => [group, []]));
  for (const consumerRig of consumerRigs) {
    await consumerRig.receive({
      demand: { jobs: 3 },
      async answer({ id, group }) {
        events.get(group)?.push(`start ${id}`);
        await nextTurn();
        events.get(group)?.push(`end ${id}`);
        return DONE;
      },
    });
  }
  const steps = numbered("-", 12);
  await Promise.all(steps.map((step) => rig.enqueue(...groups.map((group) => job(group + step, { group })))));
  await rig.trial.eventually(() => expect([...events.values()].flat().length).toBeGreaterThanOrEqual(120));
  for (const group of groups) {
    expect(events.get(group)).toEqual(steps.flatMap((step) => [`start ${group}${step}`, `end ${group}${step}`]));
  }
}

/** Leaves `a1` dead, and blocking `a2`. */
async function blockGroup(rig: Rig): Promise<Receiver> {
  await rig.enqueue(...jobs(["a1", "a2"], IN_A));
  const receiver = await rig.receive();
  await receiver.finish(["a1"], DEAD_BLOCKING);
  await rig.expectDead(["a1"]);
  await rig.enqueue(job("a3", IN_A), job("b1", { group: "b" }));
  await receiver.finish(["b1"]);
  await rig.expectQuiet(receiver);
  return receiver;
}

export const groupCases: QueueCase[] = needing("group", [
  queueCase("runs one job of a group at a time, and groups side by side", [], async (rig) => {
    await rig.enqueue(...jobs(["a1", "a2", "a3"], IN_A), ...jobs(["b1", "b2"], { group: "b" }));
    const receiver = await rig.receive();
    const [a1, b1] = await receiver.nextAll(["a1", "b1"]);
    await rig.expectQuiet(receiver);
    b1.answer(DONE);
    await receiver.next("b2");
    a1.answer(DONE);
    await receiver.finish(["a2", "a3"]);
  }),

  queueCase("keeps each group in order among competing consumers", [], (rig) => expectGroupOrder(rig, [rig, rig])),

  queueCase("holds a job that joins its group while the head runs, whatever its function", [], async (rig) => {
    await rig.enqueue(job("a1", IN_A));
    const receiver = await rig.receive();
    const head = await receiver.next("a1");
    await rig.enqueue(job("a2", { ...IN_A, functionId: "other" }));
    await rig.expectQuiet(receiver);
    head.answer(DONE);
    await receiver.finish(["a2"]);
    await rig.passMarker();
    await rig.enqueue(job("a3", IN_A));
    await receiver.next("a3");
  }),

  queueCase("does not join the groups of different inboxes", [], async (rig) => {
    const inbox = { queue: "other" };
    await rig.enqueue(job("here", IN_A), job("there", { ...IN_A, to: inbox }));
    await (await rig.receive()).next("here");
    await (await rig.receive({ inbox })).next("there");
  }),

  queueCase("keeps a released job at the head of its group", [], async (rig) => {
    await rig.enqueue(...jobs(["a1", "a2"], IN_A));
    const first = await rig.receive();
    await first.finish(["a1"], INTERRUPTED);
    const again = await first.next("a1");
    expect(again).toMatchObject({ attempts: 0, interruptions: 1 });
    const closed = first.close();
    again.answer(RELEASE);
    await closed;
    await (await rig.receive()).finish(["a1", "a2"]);
  }),

  queueCase("keeps a retried job at the head of its group", ["retry"], async (rig) => {
    await rig.enqueue(...jobs(["a1", "a2"], IN_A));
    const receiver = await rig.receive();
    await receiver.finish(["a1"], retryIn(60));
    await receiver.finish(["a1", "a2"]);
  }),

  queueCase("keeps enqueue order whatever the priority", ["priority"], async (rig) => {
    await rig.enqueue(job("low", IN_A), job("high", { ...IN_A, priority: 255 }));
    await (await rig.receive()).finish(["low", "high"]);
  }),

  queueCase("keeps enqueue order whatever the delay", ["runAt"], async (rig) => {
    const receiver = await rig.receive();
    await rig.enqueue(job("delayed", { ...IN_A, runAt: Date.now() + 80 }), job("prompt", IN_A));
    await receiver.finish(["delayed", "prompt"]);
  }),

  queueCase("moves on from a dead head, which is redriven to the back", ["deadLetters"], async (rig) => {
    await rig.enqueue(...jobs(["a1", "a2", "a3"], IN_A));
    const receiver = await rig.receive();
    await receiver.finish(["a1"], DEAD);
    const second = await receiver.next("a2");
    await rig.expectDead(["a1"]);
    await rig.adapter.deadLetters.redrive(QUEUE, "all");
    await rig.expectQuiet(receiver);
    second.answer(DONE);
    await receiver.finish(["a3", "a1"]);
  }),

  queueCase("blocks a group until its head is redriven in place", ["blockGroup", "deadLetters"], async (rig) => {
    const receiver = await blockGroup(rig);
    expect(await rig.adapter.deadLetters.redrive(QUEUE, ["a1"])).toBe(1);
    await receiver.finish(["a1", "a2", "a3"]);
  }),

  queueCase("blocks a group until its head is discarded", ["blockGroup", "deadLetters"], async (rig) => {
    const receiver = await blockGroup(rig);
    expect(await rig.adapter.deadLetters.discard(QUEUE, "all")).toBe(1);
    await receiver.finish(["a2", "a3"]);
  }),
]);
