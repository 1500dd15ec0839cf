import type { Inbox, Outcome, PageRequest } from "@iii-ts/core";
import { expect } from "vitest";
import { needing } from "../../case.ts";
import { HOUR_MS } from "../../trial.ts";
import { DEAD, ERROR, idsOf, job, jobs, keepFor, QUEUE, retryIn, WHOLE_PAGE } from "../jobs.ts";
import { type QueueCase, queueCase, type Rig } from "../rig.ts";

const HEADERS = JSON.stringify({ text: 'a "line"\n/é😀' });

function filed(outcome: Outcome, at: number, ...labels: string[]): Outcome {
  return { ...outcome, headers: HEADERS, filing: { at, labels } } as Outcome;
}

/** The ids on all pages. */
async function search(
  rig: Rig,
  labels: string[],
  page: Partial<PageRequest> = {},
  inbox: Inbox = QUEUE,
): Promise<string[]> {
  const { items = [], cursor } = (await rig.adapter.control.search?.(inbox, labels, { ...WHOLE_PAGE, ...page })) ?? {};
  return [...idsOf(items), ...(cursor ? await search(rig, labels, { ...page, cursor }, inbox) : [])];
}

/** From the latest: `dead`, `😀`, `same time` and `old`. */
async function finishSome(rig: Rig): Promise<void> {
  const outcomes = {
    "😀": filed(keepFor(HOUR_MS), 2000, "all", "odd"),
    old: filed(keepFor(HOUR_MS), 1000, "all", "odd one"),
    dead: filed(DEAD, 3000, "all", "odd"),
    "same time": filed(keepFor(HOUR_MS), 2000, "all"),
    unfiled: keepFor(HOUR_MS),
  };
  await rig.enqueue(...jobs(Object.keys(outcomes)));
  const receiver = await rig.receive();
  for (const [id, outcome] of Object.entries(outcomes)) await receiver.finish([id], outcome);
  await receiver.close();
}

const ALL = ["dead", "same time", "😀", "old"];

export const historyCases: QueueCase[] = needing("history", [
  queueCase("replaces a job's headers with an outcome, and nothing else of it", ["retry"], async (rig) => {
    const fields = { enqueuedAt: 1_700_000_000_000.25, priority: 3, body: '"first\\nsecond"' };
    await rig.enqueue(job("a", fields));
    const receiver = await rig.receive();
    await receiver.finish(["a"], { ...retryIn(-1000), headers: '{"first":1}' });
    const second = await receiver.next("a");
    expect(second).toMatchObject({ ...fields, functionId: "work", headers: '{"first":1}' });
    second.answer(filed(DEAD, 1, "all"));
    await rig.expectDead(["a"]);
    await rig.adapter.deadLetters.redrive(QUEUE, ["a"]);
    expect(await receiver.next("a")).toMatchObject({ ...fields, headers: HEADERS });
  }),

  queueCase("finds finished jobs by all the labels asked, latest first, in pages", [], async (rig) => {
    await finishSome(rig);
    for (const page of [{}, { limit: 1 }, { maxBytes: 1 }]) {
      expect(await search(rig, ["all"], page)).toEqual(ALL);
      expect(await search(rig, ["all", "odd"], page)).toEqual(["dead", "😀"]);
    }
    const first = await rig.adapter.control.search?.(QUEUE, ["all"], {
      limit: 9,
      maxBytes: ERROR.length + HEADERS.length,
    });
    expect(first?.items, "a page that the first job's headers and error fill").toHaveLength(1);
    expect(await search(rig, ["od"])).toEqual([]);
    expect(await search(rig, ["all"], {}, { queue: "unknown" })).toEqual([]);
    expect(await rig.adapter.control.get(QUEUE, "old")).toMatchObject({ status: "done", headers: HEADERS });
  }),

  queueCase("finds no job that has expired, or was redriven or discarded", [], async (rig) => {
    await rig.enqueue(...jobs(["expired", "redriven", "discarded"]));
    const receiver = await rig.receive();
    await receiver.finish(["expired"], filed(keepFor(30), 1, "all"));
    await receiver.finish(["redriven", "discarded"], filed(DEAD, 1, "all"));
    await receiver.close();
    await rig.adapter.deadLetters.redrive(QUEUE, ["redriven"]);
    await rig.adapter.deadLetters.discard(QUEUE, ["discarded"]);
    await rig.expectStatus("expired", undefined);
    await rig.expectStats({ waiting: 1, dead: 0 });
    // A page with a cursor would show that an entry is left.
    await rig.trial.eventually(async () => {
      expect(await rig.adapter.control.search?.(QUEUE, ["all"], { ...WHOLE_PAGE, limit: 1 })).toEqual({ items: [] });
    });
  }),

  queueCase("finds finished jobs after a restart, and in a copy", ["durable", "dump"], async (rig) => {
    await finishSome(rig);
    const next = await rig.restart();
    const { transfer } = next.adapter;
    const inbox = { queue: "copy" };
    for await (const page of transfer?.dump?.jobs(QUEUE) ?? []) {
      await transfer?.load(inbox, { collecting: true, serial: false, paused: false }, page);
    }
    expect([await search(next, ["all"]), await search(next, ["all"], {}, inbox)]).toEqual([ALL, ALL]);
  }),
]);
