import { expect } from "vitest";
import { needing } from "../../case.ts";
import { numbered } from "../../samples.ts";
import { CLOCK_SLACK_MS } from "../../trial.ts";
import { AUDIT, DEAD, ERROR, INTERRUPTED, job, jobs, MAIL, QUEUE, TOPIC, WHOLE_PAGE } from "../jobs.ts";
import { expectPaging, PAGED_BODY } from "../paging.ts";
import { type QueueCase, queueCase } from "../rig.ts";

export const deadLetterCases: QueueCase[] = needing("deadLetters", [
  queueCase("keeps a dead job with its error and counts, and redrives it with counts at zero", [], async (rig) => {
    const content = { id: "a", body: '{"list":[]}', headers: "{}", enqueuedAt: Date.now() - 5000, functionId: "f" };
    const startedAt = Date.now();
    await rig.enqueue(job("a", content));
    const receiver = await rig.receive();
    await receiver.finish(["a"], INTERRUPTED);
    await receiver.finish(["a"], DEAD);
    await rig.expectDead(["a"]);
    await rig.expectQuiet(receiver);
    const [dead] = (await rig.adapter.deadLetters.list(QUEUE, WHOLE_PAGE)).items;
    expect(dead).toMatchObject({ ...content, error: ERROR, attempts: 1, interruptions: 1 });
    expect(dead?.failedAt).toBeGreaterThanOrEqual(startedAt - CLOCK_SLACK_MS);
    expect(dead?.failedAt).toBeLessThanOrEqual(Date.now() + CLOCK_SLACK_MS);
    expect(await rig.adapter.deadLetters.redrive(QUEUE, "all")).toBe(1);
    const { enqueuedAt: _, ...kept } = content;
    expect(await receiver.next("a")).toMatchObject({ ...kept, attempts: 0, interruptions: 0 });
    await rig.expectDead([]);
  }),

  queueCase("orders dead letters by death, not by enqueue or id", [], async (rig) => {
    await rig.enqueue(...jobs(["a", "b", "c"]));
    const receiver = await rig.receive();
    const dead: string[] = [];
    for (const delivery of await receiver.nextAll(["b", "c", "a"])) {
      delivery.answer(DEAD);
      dead.unshift(delivery.id);
      await rig.expectDead(dead);
    }
    await receiver.close();
    await rig.enqueue(job("waiting"));
    expect(await rig.adapter.deadLetters.redrive(QUEUE, "all")).toBe(3);
    await rig.expectBacklog(QUEUE, ["waiting", "b", "c", "a"]);
  }),

  queueCase("pages by count and by bytes, newest first", [], async (rig) => {
    const ids = numbered("j", 7);
    await rig.bury(...jobs(ids, { body: PAGED_BODY }));
    await expectPaging((request) => rig.adapter.deadLetters.list(QUEUE, request), ids.toReversed(), "in order");
  }),

  queueCase("redrives the jobs named, oldest death first, and counts each once", [], async (rig) => {
    await rig.bury(...jobs(["a", "b", "c"]));
    await rig.enqueue(job("waiting"));
    expect(await rig.adapter.deadLetters.redrive(QUEUE, [])).toBe(0);
    expect(await rig.adapter.deadLetters.redrive(QUEUE, ["c", "unknown", "waiting", "a", "c"])).toBe(2);
    await rig.expectDead(["b"]);
    await rig.expectBacklog(QUEUE, ["waiting", "a", "c"]);
  }),

  queueCase("discards the jobs named, or all, and no job that is not dead", [], async (rig) => {
    await rig.bury(...jobs(["all", "b", "c"]));
    await rig.enqueue(job("waiting"));
    expect(await rig.adapter.deadLetters.discard(QUEUE, [])).toBe(0);
    expect(await rig.adapter.deadLetters.discard(QUEUE, ["all", "all", "unknown", "waiting"])).toBe(1);
    await rig.expectDead(["c", "b"]);
    expect(await rig.adapter.deadLetters.discard(QUEUE, "all")).toBe(2);
    await rig.expectDead([]);
    await rig.expectBacklog(QUEUE, ["waiting"]);
  }),

  queueCase("finds nothing in an unknown inbox", [], async ({ adapter: { deadLetters } }) => {
    expect((await deadLetters.list(QUEUE, WHOLE_PAGE)).items).toEqual([]);
    expect(await deadLetters.redrive(QUEUE, "all")).toBe(0);
    expect(await deadLetters.discard(MAIL, ["a"])).toBe(0);
  }),

  queueCase("keeps a subscription's dead letters to itself, also once it is unsubscribed", [], async (rig) => {
    await rig.collect(AUDIT);
    const mail = await rig.receive({ inbox: MAIL });
    await rig.enqueue(job("a", { to: TOPIC }));
    await mail.finish(["a"], DEAD);
    await mail.close();
    await rig.expectBacklog(AUDIT, ["a"]);
    await rig.adapter.unsubscribe(MAIL);
    await rig.expectDead(["a"], MAIL);
    await rig.expectDead([], AUDIT);
    expect(await rig.adapter.deadLetters.redrive(MAIL, "all")).toBe(1);
    await rig.expectBacklog(MAIL, ["a"]);
    await rig.expectBacklog(AUDIT, []);
  }),
]);
