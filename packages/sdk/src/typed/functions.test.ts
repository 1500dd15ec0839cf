import { z } from "@iii-ts/core";
import { deferred } from "@iii-ts/protocol";
import { expect, test } from "vitest";
import { fail, hang, testEngine } from "../../../../test-support/test-engine.ts";
import { defineFunction } from "./functions.ts";
import { defineTopic } from "./topics.ts";

const measure = defineFunction("text::measure", {
  queue: "texts",
  payload: z.string().transform((text) => text.length),
  result: z.number(),
});

test("a call is validated at both ends, and its handler gets the schema's output", async () => {
  const { iii, enqueue, call, settle } = await testEngine();
  iii.handle(measure, (length, { job }) => (job || length > 0 ? length : "empty"));
  expect(await iii.call(measure, "abc")).toBe(3);
  await expect(iii.call(measure, "")).rejects.toThrow(/The result of "text::measure" is not valid/);
  await expect(iii.enqueue(measure, 7)).rejects.toThrow(/The payload for "text::measure" is not valid/);
  await enqueue("texts", "text::measure", 7);
  await settle();
  expect(await call("engine::queue::dlq_messages", { queue: "texts" })).toMatchObject([{ retries: 1 }]);
});

test("a topic's messages are validated at both ends", async () => {
  const { iii, publish, call, settle } = await testEngine();
  const texts = defineTopic("texts", { payload: measure.payload });
  const heard = [];
  iii.subscribe(texts, "count", (length, { job }) => heard.push([length, job.max_attempts]), {
    queue_config: { type: "fifo", max_retries: 5 },
  });
  await iii.publish(texts, "a");
  await iii.transaction((tx) => tx.publish(texts, "bc"));
  await expect(iii.publish(texts, 7)).rejects.toThrow('The message for "texts" is not valid');
  await expect(iii.transaction((tx) => tx.publish(texts, 7))).rejects.toThrow('The message for "texts" is not valid');
  await publish("texts", 7);
  await settle();
  expect(heard).toEqual([
    [1, 5],
    [2, 5],
  ]);
  expect(await call("engine::queue::dlq_messages", { topic: "texts" })).toMatchObject([{ payload: 7, retries: 1 }]);
});

test("a schedule ticks in its time zone until it is unregistered", async () => {
  const { iii, clock } = await testEngine();
  const ticks = [];
  const daily = iii.schedule("0 9 * * *", "report", (tick) => ticks.push(Date.parse(tick.scheduled_time)), {
    timezone: "Europe/Paris",
  });
  await clock.advance("1d");
  daily.unregister();
  await clock.advance("1d");
  expect(ticks).toEqual([Date.parse("2030-01-01T08:00:00Z")]);
});

test("a watch of one key sees no other", async () => {
  const { iii, settle } = await testEngine();
  const flags = iii.scope("flags");
  for (const key of ["a", "ab"]) await flags.set(key, 1);
  const [present, absent] = [await flags.watch({ key: "a" }), await flags.watch({ key: "b" })];
  expect([[...present.values], [...absent.values]]).toEqual([[["a", 1]], []]);
  await Promise.all([flags.delete("a"), flags.set("ab", 2), flags.set("b", 2)]);
  await settle();
  expect([[...present.values], [...absent.values]]).toEqual([[], [["b", 2]]]);
  await expect(flags.watch({ key: "a", key_prefix: "a" })).rejects.toThrow("not both");
});

test("a job's handle gives its progress and result, across the engine's wait limit and a reconnect", async () => {
  const { iii, engine, worker, clock } = await testEngine();
  const gate = deferred();
  iii.handle(measure, async (length, { progress }) => {
    await progress("half");
    await gate.promise;
    return length;
  });
  const caller = worker({ workerName: "caller" }).iii;
  const job = await caller.enqueue(measure, "abcd", { keep_result: true });
  const result = job.result();
  await clock.advance("2m");
  expect(await iii.job(measure, job.id).get()).toMatchObject({ status: "running", progress: "half" });
  for (const { peer } of engine.sessions.values()) if (peer.profile.name === "caller") peer.disconnect();
  gate.resolve();
  expect(await result).toBe(4);
});

test("result() rejects for a job that died, was cancelled or takes too long", async () => {
  const { iii, clock } = await testEngine();
  const run = defineFunction("run");
  iii.handle(run, (mode) => (mode === "fail" ? fail("NO_RETRY: bad input") : hang()));
  const [dead, slow] = await Promise.all(["fail", "hang"].map((mode) => iii.enqueue(run, mode, { keep_result: true })));
  await expect(dead.result()).rejects.toThrow("JOB_FAILED: NO_RETRY: bad input");
  const waits = [slow.result({ timeoutMs: 100 }), slow.result()].map((wait) => wait.catch(({ code }) => code));
  await clock.advance(100);
  expect(await slow.cancel()).toBe(true);
  expect(await Promise.all(waits)).toEqual(["AWAIT_TIMEOUT", "JOB_CANCELLED"]);
});

test("a payload that JSON would make invalid is refused before it becomes a job", async () => {
  const { iii } = await testEngine();
  const remind = defineFunction("remind", { payload: z.object({ at: z.date() }) });
  await expect(iii.enqueue(remind, { at: new Date() })).rejects.toThrow(/VALIDATION_FAILED.*through JSON/);
});

test.each([
  [z.void(), undefined],
  [z.string().optional(), undefined],
  [z.string().default("all"), "all"],
  [z.string().nullish(), null],
])("a job with no payload and no result passes schemas that allow that (%#)", async (schema, expected) => {
  const { iii } = await testEngine();
  const sweep = defineFunction("sweep", { payload: schema, result: schema });
  const received = [];
  iii.handle(sweep, (payload) => void received.push(payload));
  const job = await iii.enqueue(sweep, undefined, { keep_result: true });
  expect([await job.result(), received]).toEqual([expected, [expected]]);
});

test("a job's handle tells whether the enqueue stored nothing", async () => {
  const { iii } = await testEngine();
  const enqueue = () => iii.enqueue(defineFunction("run"), {}, { dedup_key: "k" });
  const [first, second] = [await enqueue(), await enqueue()];
  expect([first.duplicate, second.duplicate, second.id]).toEqual([false, true, first.id]);
});
