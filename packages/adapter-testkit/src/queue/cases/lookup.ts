import type { JobStatus, PageRequest } from "@iii-ts/core";
import { expect } from "vitest";
import { needing } from "../../case.ts";
import { numbered } from "../../samples.ts";
import { CLOCK_SLACK_MS, HOUR_MS } from "../../trial.ts";
import { DEAD, DONE, ERROR, idsOf, job, jobs, keepFor, QUEUE, retryIn, WHOLE_PAGE } from "../jobs.ts";
import { expectPaging, PAGED_BODY, pagesOf } from "../paging.ts";
import { type QueueCase, queueCase, type Rig } from "../rig.ts";

/** Leaves one job in each status, with the status as its id. */
export async function fillEveryStatus(rig: Rig): Promise<JobStatus[]> {
  await rig.enqueue(...jobs(["done", "dead", "delayed", "running", "waiting"]));
  const receiver = await rig.receive({ demand: { jobs: 1 } });
  await receiver.finish(["done"], keepFor(HOUR_MS));
  await receiver.finish(["dead"], DEAD);
  await receiver.finish(["delayed"], retryIn(HOUR_MS));
  await receiver.next("running");
  const statuses: JobStatus[] = ["done", "dead", "delayed", "running", "waiting"];
  for (const status of statuses) await rig.expectStatus(status, status);
  return statuses;
}

export const everyStatus = ["deadLetters", "retry"] as const;

/** Resolves once a look at the job, made when the watcher called, found `status`. */
export function watchFor(rig: Rig, id: string, status: JobStatus | undefined): () => Promise<void> {
  const seen: (JobStatus | undefined | "unreadable")[] = [];
  const { control } = rig.adapter;
  const stop = control.watch(QUEUE, id, () => {
    control.get(QUEUE, id).then(
      (found) => seen.push(found?.status),
      () => seen.push("unreadable"),
    );
  });
  return () =>
    rig.trial.eventually(() => expect(seen, `what the watcher of ${id} saw`).toContain(status)).finally(stop);
}

export const lookupCases: QueueCase[] = needing("control", [
  queueCase("finds a job until it is done, and then nothing of it", [], async (rig) => {
    const { to: _, ...content } = job("a", { headers: "[]" });
    expect(await rig.adapter.control.get(QUEUE, "a")).toBeUndefined();
    expect((await rig.adapter.control.list(QUEUE, "waiting", WHOLE_PAGE)).items).toEqual([]);
    await rig.enqueue(job("a", content));
    expect(await rig.adapter.control.get(QUEUE, "a")).toMatchObject({ ...content, status: "waiting", attempts: 0 });
    expect(await rig.adapter.control.get({ queue: "other" }, "a")).toBeUndefined();
    const receiver = await rig.receive();
    const delivery = await receiver.next("a");
    await rig.expectStatus("a", "running");
    delivery.answer(DONE);
    await receiver.close();
    expect(await rig.adapter.control.get(QUEUE, "a")).toBeUndefined();
    expect((await rig.adapter.control.list(QUEUE, "done", WHOLE_PAGE)).items).toEqual([]);
  }),

  queueCase("shows a job in backoff as delayed, with its error and next attempt", ["retry"], async (rig) => {
    const retry = retryIn(HOUR_MS);
    await rig.enqueue(job("a"));
    await (await rig.receive()).finish(["a"], retry);
    await rig.expectStatus("a", "delayed");
    const stored = await rig.adapter.control.get(QUEUE, "a");
    expect(stored).toMatchObject({ runAt: retry.at, error: ERROR, attempts: 1 });
  }),

  queueCase("lists each job under its own status", everyStatus, async (rig) => {
    for (const status of await fillEveryStatus(rig)) {
      expect((await rig.adapter.control.list(QUEUE, status, WHOLE_PAGE)).items).toMatchObject([{ id: status, status }]);
    }
    expect(await rig.adapter.control.get(QUEUE, "done")).toMatchObject({ result: '{"rows":[]}' });
    expect(await rig.adapter.control.get(QUEUE, "dead")).toMatchObject({ error: ERROR, attempts: 1 });
  }),

  queueCase("skips a job whose id the inbox holds, in any status", everyStatus, async (rig) => {
    const statuses = await fillEveryStatus(rig);
    expect(await rig.enqueue(...jobs(statuses, { body: '"again"' }))).toEqual(statuses);
    for (const status of statuses) {
      expect(await rig.adapter.control.get(QUEUE, status)).toMatchObject({ status, body: job(status).body });
    }
  }),

  queueCase("skips an id that a batch repeats, and takes it again once it has gone", [], async (rig) => {
    expect(await rig.enqueue(job("a"), job("a"))).toEqual(["a", "a"]);
    await rig.expectBacklog(QUEUE, ["a"]);
    await rig.enqueue(job("a"));
    await rig.expectBacklog(QUEUE, ["a"]);
  }),

  queueCase("loses a kept result the moment that it expires, with no consumer open", [], async (rig) => {
    await rig.enqueue(...jobs(["brief", "lasting"]));
    const receiver = await rig.receive();
    const [brief, lasting] = await receiver.nextAll(["brief", "lasting"]);
    brief.answer(keepFor(100));
    lasting.answer(keepFor(HOUR_MS));
    const expiredAt = Date.now() + 100 + CLOCK_SLACK_MS;
    await receiver.close();
    await rig.trial.eventually(() => expect(Date.now()).toBeGreaterThan(expiredAt));
    expect(await rig.adapter.control.get(QUEUE, "brief")).toBeUndefined();
    expect(idsOf((await rig.adapter.control.list(QUEUE, "done", WHOLE_PAGE)).items)).toEqual(["lasting"]);
    await rig.enqueue(job("brief"));
    await rig.expectBacklog(QUEUE, ["brief"]);
  }),

  queueCase("pages by count and by bytes", [], async (rig) => {
    const ids = numbered("j", 7);
    await rig.enqueue(...jobs(ids, { body: PAGED_BODY }));
    await expectPaging((request) => rig.adapter.control.list(QUEUE, "waiting", request), ids, "in any order");
  }),

  queueCase("pages jobs that share a due time", ["runAt"], async (rig) => {
    const ids = numbered("j", 7);
    await rig.enqueue(...jobs(ids, { runAt: Date.now() + HOUR_MS }));
    const list = (request: PageRequest) => rig.adapter.control.list(QUEUE, "delayed", request);
    expect((await pagesOf(list, { limit: 2 })).flat().sort()).toEqual(ids);
  }),

  queueCase("shows each job on one page, though earlier pages are emptied meanwhile", [], async (rig) => {
    const ids = numbered("j", 10);
    await rig.enqueue(...jobs(ids));
    const listAndCancel = async (request: PageRequest) => {
      const page = await rig.adapter.control.list(QUEUE, "waiting", request);
      for (const { id } of page.items) await rig.adapter.control.cancel(QUEUE, id);
      return page;
    };
    expect((await pagesOf(listAndCancel, { limit: 3 })).flat().sort()).toEqual(ids);
  }),

  queueCase("stores the progress of a running job only", [], async (rig) => {
    const { control } = rig.adapter;
    await rig.enqueue(job("a"));
    expect(await control.setProgress(QUEUE, "a", "1")).toBe(false);
    expect(await control.setProgress(QUEUE, "unknown", "1")).toBe(false);
    expect((await control.get(QUEUE, "a"))?.progress).toBeUndefined();
    expect(await control.get(QUEUE, "unknown")).toBeUndefined();
    await (await rig.receive()).next("a");
    expect(await control.setProgress(QUEUE, "a", '{"parts":[]}')).toBe(true);
    expect(await control.get(QUEUE, "a")).toMatchObject({ status: "running", progress: '{"parts":[]}' });
  }),

  queueCase("tells a watcher when an attempt ends", everyStatus, async (rig) => {
    await rig.enqueue(...jobs(["a", "b", "c", "d"]));
    const deliveries = await (await rig.receive()).nextAll(["a", "b", "c", "d"]);
    const outcomes = [DONE, keepFor(HOUR_MS), retryIn(HOUR_MS), DEAD];
    const told = ([undefined, "done", "delayed", "dead"] as const).map((status, index) =>
      watchFor(rig, "abcd".charAt(index), status),
    );
    for (const [index, outcome] of outcomes.entries()) deliveries[index]?.answer(outcome);
    await Promise.all(told.map((wait) => wait()));
  }),

  queueCase("tells a watcher when the job goes, whatever took it", ["deadLetters", "inspect"], async (rig) => {
    const { control, deadLetters, inspect } = rig.adapter;
    await rig.bury(job("discarded"));
    const removals = {
      discarded: () => deadLetters.discard(QUEUE, "all"),
      cancelled: () => control.cancel(QUEUE, "cancelled"),
      purged: () => control.purge(QUEUE),
      removed: () => inspect.remove(QUEUE),
    };
    for (const [id, remove] of Object.entries(removals)) {
      await rig.enqueue(job(id));
      const told = watchFor(rig, id, undefined);
      await remove();
      await told();
    }
  }),

  queueCase("tells nothing to a watcher that has stopped", [], async (rig) => {
    await rig.enqueue(job("a"));
    let calls = 0;
    const stop = rig.adapter.control.watch(QUEUE, "a", () => calls++);
    const told = watchFor(rig, "a", undefined);
    stop();
    const callsBeforeStop = calls;
    await rig.adapter.control.cancel(QUEUE, "a");
    await told();
    expect(calls).toBe(callsBeforeStop);
  }),
]);
