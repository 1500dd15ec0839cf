import { defineFunction, RetryAfterError, registerWorker, TriggerAction } from "@iii-ts/sdk";
import { startTestEngine } from "@iii-ts/testing";
import { expect, test } from "vitest";
import { testEngine } from "../../../test-support/test-engine.ts";

const work = defineFunction("work");
const dial = () => expect.unreachable();
const nothing = () => {};

test.each([
  [() => registerWorker(undefined, { dial, invocationTimeout: 5 }), "Did you mean invocationTimeoutMs?"],
  [() => registerWorker(undefined, { dial, reconnectionConfig: { maxDelay: 5 } }), "Did you mean maxDelayMs?"],
  [({ iii }) => iii.registerFunction("f", nothing, { concurrency: 1 }), "concurrency: Unknown option"],
  [({ iii }) => iii.registerTrigger({ type: "state", function_id: "work", scope: "s" }), "scope: Unknown option"],
  [({ iii }) => iii.registerTriggerType({ id: "t", format: {} }, {}), "format: Unknown option"],
  [({ iii }) => iii.trigger({ function_id: "work", data: 1 }), "data: Unknown option"],
  [({ iii }) => iii.trigger({ function_id: "work", queue: "default" }), "queue: Unknown option"],
  [({ iii }) => iii.trigger({ function_id: "work", action: TriggerAction.Void({ delay_ms: 5 }) }), "action.delay_ms"],
  [
    ({ iii }) => iii.trigger({ function_id: "work", action: TriggerAction.Enqueue({ queue: "default", delayMs: 5 }) }),
    "delay_ms?",
  ],
  [() => defineFunction("f", { queueName: "q" }), "Did you mean queue?"],
  [({ iii }) => iii.call(work, 1, { timeout: 5 }), "Did you mean timeoutMs?"],
  [({ iii }) => iii.enqueue(work, 1, { runAt: 5 }), "Did you mean run_at?"],
  [({ iii }) => iii.enqueue(work, 1, 5000), "takes an object"],
  [({ iii }) => iii.job(work, "id", { queu: "q" }), "Did you mean queue?"],
  [({ iii }) => iii.job(work, "id").result({ timeout_ms: 5 }), "Did you mean timeoutMs?"],
  [({ iii }) => iii.job(work, "id").result({ timeoutMs: Number.NaN }), "timeoutMs: Expected milliseconds"],
  [({ iii }) => iii.transaction((tx) => tx.enqueue(work, 1), { idempotencyKey: "k" }), "Did you mean idempotency_key?"],
  [({ iii }) => iii.transaction((tx) => tx.set(iii.scope("s"), "k", 1, 5000)), "takes an object"],
  [({ iii }) => iii.scope("s").set("k", 1, 5000), "takes an object"],
  [({ iii }) => iii.scope("s").delete("k", "a-version"), "takes an object"],
  [({ iii }) => iii.scope("s").entries({ prefix: "a" }).next(), "Did you mean key_prefix?"],
  [({ iii }) => iii.scope("s").watch({ keyPrefix: "a" }), "Did you mean key_prefix?"],
  [({ engine }) => engine.call("work", 1, { queue: "default" }), "queue: Unknown option"],
  [({ engine }) => engine.registerTrigger({ type: "state", function_id: "work", scope: "s" }), "scope: Unknown option"],
  [() => startTestEngine({ queues: {} }), "Did you mean queue?"],
  [() => startTestEngine({ now: "2031-02-30T00:00:00Z" }), "now must be"],
  [() => startTestEngine({ now: "01/02/2031" }), "now must be"],
  [() => startTestEngine({ now: 1_900_000_000 }), "now must be"],
  [() => new RetryAfterError(new Date(), "busy"), "span of milliseconds"],
  [() => new RetryAfterError(Number.NaN, "busy"), "span of milliseconds"],
])("an option that would be dropped or misread is refused: %s", async (use, words) => {
  const started = await testEngine();
  const runs = started.record("work");
  await started.settle();
  await expect(async () => use(started)).rejects.toThrow(words);
  await started.settle();
  expect([runs, await started.get("s", "k")]).toEqual([[], undefined]);
});

const tags = new Set(["a"]);
const key = { scope: "s", key: "k" };

test.each([
  [({ set }) => set("s", "k", { tags }), "payload.value.tags"],
  [({ enqueue }) => enqueue("default", "work", { tags }), "payload.tags"],
  [({ iii }) => iii.trigger({ function_id: "work", metadata: { tags } }), "metadata.tags"],
  [({ iii }) => iii.transaction((tx) => tx.set(iii.scope("s"), "k", { tags })), "tags"],
  [({ bind }) => bind("state", "work", {}, { tags }), "metadata.tags"],
  [({ engine }) => engine.call("work", { tags }), "payload.tags"],
  [({ engine }) => engine.call("state::set", { ...key, value: { tags } }), "tags"],
  [
    ({ engine }) => engine.call("state::update", { ...key, ops: [{ type: "set", path: "", value: tags }] }),
    "ops.0.value",
  ],
  [({ engine }) => engine.call("state::compare-and-set", { ...key, expected: tags, value: 1 }), "expected"],
  [({ engine }) => engine.call("iii::durable::publish", { topic: "t", data: [tags] }), "0"],
  [({ engine, call }) => engine.registerFunction("tags", () => ({ tags })) && call("tags"), "result.tags"],
])("a Set is refused with its path, not emptied: %s", async (use, path) => {
  const started = await testEngine();
  const runs = started.record("work");
  await started.settle();
  await expect(async () => use(started)).rejects.toThrow(`at ${path} is an instance of Set`);
  expect([runs, await started.get("s", "k")]).toEqual([[], undefined]);
});
