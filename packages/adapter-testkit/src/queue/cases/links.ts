import { expect } from "vitest";
import { needing } from "../../case.ts";
import { callWhileStalled, expectTruthful, type Fate, writeLosingEachReply } from "../../fates.ts";
import { stalledStartCase } from "../../stalled-start.ts";
import { AUDIT, DEAD, DONE, job, jobs, MAIL, QUEUE, RELEASE, retryIn, TOPIC, WHOLE_PAGE } from "../jobs.ts";
import type { Delivery, Receiver } from "../receiver.ts";
import { type QueueCase, queueCase, type Rig } from "../rig.ts";

async function expectTruthfulEnqueues(rig: Rig, fates: Record<string, Fate>): Promise<void> {
  await rig.trial.eventually(() => rig.enqueue(job("marker")));
  const receiver = await rig.trial.eventually(() => rig.receive({ answer: DONE }));
  await receiver.receiveAtLeast(["marker", ...Object.keys(fates).filter((id) => fates[id] === "acknowledged")]);
  expectTruthful(fates, receiver.ids);
}

interface Stranded {
  receiver: Receiver;
  deliveries: readonly Delivery[];
  resume(): void;
}

/** Another engine takes these jobs, and then its link stalls. */
async function strandJobs(rig: Rig, ids: readonly string[]): Promise<Stranded> {
  const engine = await rig.anotherEngine();
  await rig.enqueue(...jobs(ids));
  const receiver = await engine.receive({ demand: { jobs: ids.length } });
  const deliveries = await receiver.nextAll(ids);
  return { receiver, deliveries, resume: rig.trial.proxyOf(engine.adapter).stall() };
}

export const linkCases: QueueCase[] = needing("address", [
  queueCase("ends every call on a stalled link, and tells the truth of its enqueue", [], async (rig) => {
    await rig.enqueue(job("old"));
    const { inspect, deadLetters, control, records } = rig.adapter as Partial<Rig["adapter"]>;
    const { enqueue } = await callWhileStalled(rig.trial, rig.adapter, {
      enqueue: () => rig.enqueue(job("enqueue")),
      subscribe: () => rig.receive({ inbox: MAIL }),
      unsubscribe: () => rig.adapter.unsubscribe(AUDIT),
      "inspect.stats": () => inspect?.stats(QUEUE),
      "deadLetters.list": () => deadLetters?.list(QUEUE, WHOLE_PAGE),
      "control.get": () => control?.get(QUEUE, "old"),
      "records.put": () => records?.put("a", "1"),
    });
    expect(enqueue, "the fate of an enqueue on a stalled link").not.toBe("acknowledged");
    await expectTruthfulEnqueues(rig, { enqueue });
  }),

  queueCase("keeps a job while it runs, for longer than two leases", ["shared"], async (rig) => {
    await rig.enqueue(job("long"));
    const long = await (await rig.receive({ demand: { jobs: 1 } })).next("long");
    const other = await rig.anotherEngine();
    // Each takeover shows that a whole lease has passed, however long the backend's leases are.
    for (const id of ["first", "second"]) {
      await strandJobs(other, [id]);
      const successor = await other.receive();
      const [taken] = await successor.take(1);
      expect(taken?.id, "the job taken over, which may only be that of the stalled engine").toBe(id);
      taken?.answer(DONE);
      await other.expectQuiet(successor);
      await successor.close();
    }
    expect(long.isLost, "the running job's lease is lost").toBe(false);
  }),

  queueCase("lets a stale engine's answers change nothing for its successor", ["shared"], async (rig) => {
    const outcomes = Object.entries({
      released: RELEASE,
      ...(rig.honours("retry") && { retried: retryIn(0) }),
      ...(rig.adapter.deadLetters && { dead: DEAD }),
    });
    const ids = outcomes.map(([id]) => id);
    const stale = await strandJobs(rig, ids);
    const successor = await rig.receive();
    const runs = await successor.nextAll(ids);
    const closed = stale.receiver.close();
    for (const [index, [, outcome]] of outcomes.entries()) stale.deliveries[index]?.answer(outcome);
    stale.resume();
    await rig.trial.inTime("Closing the stale engine's consumer", closed);
    await rig.expectQuiet(successor);
    if (rig.adapter.deadLetters) await rig.expectDead([]);
    for (const run of runs) run.answer(RELEASE);
    for (const again of await successor.nextAll(ids)) expect(again.attempts, `attempts of ${again.id}`).toBe(0);
  }),

  queueCase("tells an engine that was cut off that its job was taken over", ["shared"], async (rig) => {
    const stale = await strandJobs(rig, ["a"]);
    await (await rig.receive()).next("a");
    stale.resume();
    await rig.trial.eventually(() => expect(stale.deliveries[0]?.isLost, "the lease is lost").toBe(true));
  }),

  queueCase("leaves half-open connections for new ones, and resumes its consumers", [], async (rig) => {
    const queue = await rig.receive({ answer: DONE });
    const mail = await rig.receive({ inbox: MAIL, answer: DONE });
    await rig.passMarker();
    rig.trial.proxyOf(rig.adapter).freeze();
    const sent = [job("a"), job("b", { to: TOPIC })];
    await rig.trial.eventually(() => rig.trial.inTime("On a half-open link, enqueue", rig.enqueue(...sent)));
    await queue.receiveAtLeast(["a"]);
    await mail.receiveAtLeast(["b"]);
  }),

  queueCase("tells the truth of an enqueue, whichever reply is lost", [], async (rig) => {
    await expectTruthfulEnqueues(rig, await writeLosingEachReply(rig.trial, rig.adapter, (id) => rig.enqueue(job(id))));
  }),

  stalledStartCase(),
]);
