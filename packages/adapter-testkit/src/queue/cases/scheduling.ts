import { expect } from "vitest";
import { numbered } from "../../samples.ts";
import { CLOCK_SLACK_MS, HOUR_MS } from "../../trial.ts";
import { DONE, job, jobs, QUEUE, retryIn, snoozeFor } from "../jobs.ts";
import type { Delivery } from "../receiver.ts";
import { type QueueCase, queueCase, type Rig } from "../rig.ts";

function expectNotBefore({ id, receivedAt }: Delivery, time: number): void {
  expect(receivedAt, `the time that ${id} was delivered`).toBeGreaterThanOrEqual(time - CLOCK_SLACK_MS);
}

/** Consumers, one on each rig, get a single allowance between them. */
export async function expectOneAllowance(rig: Rig, consumerRigs: readonly Rig[]): Promise<void> {
  const options = { rateLimit: { max: 3, perMs: HOUR_MS }, demand: { jobs: 2 }, answer: DONE };
  const receivers = await Promise.all(consumerRigs.map((consumerRig) => consumerRig.receive(options)));
  await rig.enqueue(...jobs(numbered("j", 10)));
  const delivered = (): string[] => receivers.flatMap(({ ids }) => ids);
  await rig.trial.eventually(() => expect(delivered().length).toBeGreaterThanOrEqual(3));
  for (const consumerRig of consumerRigs) await consumerRig.passMarker();
  expect(delivered()).toHaveLength(3);
}

export const schedulingCases: QueueCase[] = [
  queueCase("delivers a job when it is due, even behind a longer delay", ["runAt"], async (rig) => {
    const receiver = await rig.receive();
    await rig.enqueue(job("far", { runAt: Date.now() + 60 * 24 * HOUR_MS }));
    await rig.expectQuiet(receiver);
    const runAt = Date.now() + 150;
    await rig.enqueue(job("near", { runAt }));
    expectNotBefore(await receiver.next("near"), runAt);
    await rig.expectQuiet(receiver);
  }),

  queueCase("lets ready jobs pass a delayed one, and takes a past time as now", ["runAt"], async (rig) => {
    await rig.enqueue(job("far", { runAt: Date.now() + HOUR_MS }), job("past", { runAt: 1 }));
    await rig.expectBacklog(QUEUE, ["past"]);
  }),

  queueCase("retries a job at the time given, and counts each attempt", ["retry"], async (rig) => {
    await rig.enqueue(job("a", { headers: '{"h":1}' }));
    const receiver = await rig.receive();
    const first = await receiver.next("a");
    const retry = retryIn(150);
    first.answer(retry);
    const second = await receiver.next("a");
    expectNotBefore(second, retry.at);
    const { body, headers, enqueuedAt } = first;
    expect(second).toMatchObject({ body, headers, enqueuedAt, attempts: 1, interruptions: 0 });
    second.answer(retryIn(-1000));
    expect(await receiver.next("a")).toMatchObject({ attempts: 2 });
  }),

  queueCase("puts a snoozed job off at no cost, at the head of its group", ["snooze"], async (rig) => {
    const receiver = await rig.receive();
    for (const group of [undefined, ...(rig.honours("group") ? ["g"] : [])]) {
      const id = `in ${group}`;
      await rig.enqueue(job(id, { group }), ...(group ? [job("behind", { group })] : []));
      const first = await receiver.next(id);
      const snooze = snoozeFor(150);
      first.answer(snooze);
      const second = await receiver.next(id);
      expectNotBefore(second, snooze.until);
      expect(second).toMatchObject({ attempts: 0, interruptions: 0 });
    }
  }),

  queueCase("frees the slot of a job in backoff", ["retry"], async (rig) => {
    await rig.enqueue(...jobs(["a", "b"]));
    const receiver = await rig.receive({ demand: { jobs: 1 } });
    await receiver.finish(["a", "b"], retryIn(HOUR_MS));
    await rig.expectQuiet(receiver);
  }),

  queueCase("runs higher priorities first, then older jobs, across functions", ["priority"], async (rig) => {
    const priorities = { unset: undefined, nine: 9, top: 255, zero: 0, ten: 10, one: 1, "later ten": 10 };
    for (const [index, [id, priority]] of Object.entries(priorities).entries()) {
      await rig.enqueue(job(id, { priority, functionId: `f${index % 2}` }));
    }
    await rig.expectBacklog(QUEUE, ["top", "ten", "later ten", "nine", "one", "unset", "zero"]);
  }),

  queueCase("lets no span of a rate limit see more than its maximum", ["rateLimit"], async (rig) => {
    const perMs = 150;
    const receiver = await rig.receive({ rateLimit: { max: 2, perMs }, answer: DONE });
    const firstSentAt = Date.now();
    await rig.enqueue(job("first"));
    await receiver.next("first");
    // The second fills a window that the first began, so a limiter with fixed windows lets the fourth go too soon.
    await rig.trial.eventually(() => expect(Date.now()).toBeGreaterThan(firstSentAt + perMs * 0.6));
    const restSentAt = Date.now();
    await rig.enqueue(...jobs(numbered("j", 4)));
    // Measured from the sending, since a slow machine can put off a delivery but never bring one forward.
    const earliest = [restSentAt, firstSentAt + perMs, restSentAt + perMs, firstSentAt + 2 * perMs];
    for (const [index, delivery] of (await receiver.take(4)).entries()) {
      expectNotBefore(delivery, earliest[index] as number);
    }
  }),

  queueCase("shares a rate limit among the consumers of one inbox only", ["rateLimit"], async (rig) => {
    await expectOneAllowance(rig, [rig, rig]);
    const inbox = { queue: "other" };
    await rig.enqueue(job("free", { to: inbox }));
    await (await rig.receive({ inbox, rateLimit: { max: 1, perMs: HOUR_MS } })).next("free");
  }),
];
