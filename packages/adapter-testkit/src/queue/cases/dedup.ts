import type { Outcome } from "@iii-ts/core";
import { expect } from "vitest";
import { needing } from "../../case.ts";
import { numbered } from "../../samples.ts";
import { HOUR_MS } from "../../trial.ts";
import { AUDIT, DEAD, DONE, job, jobs, keepFor, MAIL, QUEUE, RELEASE, retryIn, TOPIC } from "../jobs.ts";
import { type QueueCase, queueCase, type Rig } from "../rig.ts";

const KEYED = { dedupKey: "k" };

/** Runs a job that holds the key, then gives the id that a second job with the key gets. */
async function idAfter(rig: Rig, outcome: Outcome): Promise<string | undefined> {
  await rig.enqueue(job("first", KEYED));
  const receiver = await rig.receive();
  const delivery = await receiver.next("first");
  expect(await rig.enqueue(job("while running", KEYED))).toEqual(["first"]);
  const closed = receiver.close();
  delivery.answer(outcome);
  await closed;
  return (await rig.enqueue(job("second", KEYED)))[0];
}

export const dedupCases: QueueCase[] = needing("dedupKey", [
  queueCase("gives the holder's id in place of a duplicate, also within a batch", [], async (rig) => {
    expect(await rig.enqueue(job("a", KEYED), job("b", KEYED), job("c", { dedupKey: "l" }))).toEqual(["a", "a", "c"]);
    expect(await rig.enqueue(job("d", KEYED))).toEqual(["a"]);
    await rig.expectBacklog(QUEUE, ["a", "c"]);
  }),

  queueCase("admits one of many concurrent duplicates", [], async (rig) => {
    const ids = await Promise.all(jobs(numbered("j", 20), KEYED).map((each) => rig.enqueue(each)));
    expect(new Set(ids.flat())).toEqual(new Set(["j0000"]));
    await rig.expectBacklog(QUEUE, ["j0000"]);
  }),

  queueCase("holds a key in its own inbox only", [], async (rig) => {
    await rig.collect(MAIL);
    await rig.collect(AUDIT);
    expect(await rig.enqueue(job("a", KEYED), job("b", { ...KEYED, to: MAIL }))).toEqual(["a", "b"]);
    await rig.enqueue(job("c", { ...KEYED, to: TOPIC }));
    await rig.expectBacklog(MAIL, ["b"]);
    await rig.expectBacklog(AUDIT, ["c"]);
  }),

  queueCase("holds the key of a released job", [], async (rig) => {
    expect(await idAfter(rig, RELEASE)).toBe("first");
  }),

  queueCase("holds the key of a job in backoff", ["retry"], async (rig) => {
    expect(await idAfter(rig, retryIn(HOUR_MS))).toBe("first");
  }),

  queueCase("frees the key of a done job", [], async (rig) => {
    expect(await idAfter(rig, DONE)).toBe("second");
  }),

  queueCase("frees the key of a done job whose result is kept", ["control"], async (rig) => {
    expect(await idAfter(rig, keepFor(HOUR_MS))).toBe("second");
  }),

  queueCase(
    "frees the key of a dead job, whose discarding leaves the next holder alone",
    ["deadLetters"],
    async (rig) => {
      expect(await idAfter(rig, DEAD)).toBe("second");
      expect(await rig.adapter.deadLetters.discard(QUEUE, "all")).toBe(1);
      expect(await rig.enqueue(job("third", KEYED))).toEqual(["second"]);
    },
  ),

  queueCase("gives a repeated job its own id, though another has taken its key", ["control"], async (rig) => {
    expect(await idAfter(rig, keepFor(HOUR_MS))).toBe("second");
    expect(await rig.enqueue(job("first", KEYED))).toEqual(["first"]);
    await rig.expectBacklog(QUEUE, ["second"]);
  }),

  queueCase("keeps only the latest debounced job, also within a batch", ["debounce"], async (rig) => {
    const debounced = { debounceKey: "k", group: rig.honours("group") ? "g" : undefined };
    await rig.enqueue(...jobs(["a", "b"], debounced), job("other", { debounceKey: "l" }));
    expect([...(await rig.enqueue(...jobs(["b", "c", "d", "b"], debounced)))]).toEqual(["b", "c", "d", "b"]);
    await rig.expectBacklog(QUEUE, ["other", "b"]);
  }),

  queueCase("takes only its key from a debounced job that is running", ["debounce"], async (rig) => {
    await rig.enqueue(job("running", { debounceKey: "k" }));
    const receiver = await rig.receive({ demand: { jobs: 1 } });
    const delivery = await receiver.next("running");
    await rig.enqueue(job("replaced", { debounceKey: "k" }));
    const closed = receiver.close();
    delivery.answer(RELEASE);
    await closed;
    await rig.enqueue(job("latest", { debounceKey: "k" }));
    await rig.expectBacklog(QUEUE, ["running", "latest"]);
  }),

  queueCase("calls no stored job a duplicate", [], async (rig) => {
    const given = await rig.adapter.enqueue([job("a", KEYED), job("b", KEYED), job("c")]);
    expect([0, 2].filter((position) => given.duplicates?.has(position))).toEqual([]);
  }),

  queueCase("frees the key of a cancelled or purged job", ["control"], async (rig) => {
    await rig.enqueue(job("a", KEYED));
    await rig.adapter.control.cancel(QUEUE, "a");
    expect(await rig.enqueue(job("b", KEYED))).toEqual(["b"]);
    await rig.adapter.control.purge(QUEUE);
    expect(await rig.enqueue(job("c", KEYED))).toEqual(["c"]);
  }),
]);
