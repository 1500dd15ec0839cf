import { z } from "@iii-ts/core";
import { expect, test } from "vitest";
import { rawWorker } from "../../../../test-support/raw-worker.ts";
import { testEngine } from "../../../../test-support/test-engine.ts";
import { defineFunction } from "../index.ts";

const nested = (levels) => Array.from({ length: levels }).reduce((inner) => [inner], 0);
const UNUSABLE = [
  ["a timer", () => setTimeout(() => {}), /NESTING_TOO_DEEP/],
  ["a Set", () => new Set([1]), /Set/],
  ["NaN", () => Number.NaN, /INVALID_NUMBER/],
  ["a value that is too deep", () => nested(130), /NESTING_TOO_DEEP/],
  ["a value that is too large", () => "x".repeat(2 ** 25 - 1000), /MESSAGE_TOO_LARGE/],
  ["a value whose toJSON throws", () => ({ toJSON: () => JSON.parse("") }), /JSON/],
];

test.each(["a worker", "the engine"].flatMap((host) => UNUSABLE.map((row) => [host, ...row])))(
  "a job in %s that returns %s runs once, and reading its result gives the error",
  async (host, _name, result, error) => {
    const { iii, engine, clock } = await testEngine({ patienceMs: 60_000 });
    let runs = 0;
    (host === "a worker" ? iii : engine).registerFunction("f", () => ++runs && result());
    const unkept = await iii.enqueue(defineFunction("f"));
    const kept = await iii.enqueue(defineFunction("f"), undefined, { keep_result: true });
    await clock.advance("10m");
    expect([runs, await unkept.get(), (await kept.get()).status]).toEqual([2, undefined, "done"]);
    await expect(kept.result()).rejects.toThrow(error);
  },
);

test("so do conditions, and the handlers of events, messages and ticks, while a plain call fails", async () => {
  const { record, bind, set, publish, call, clock, warnings } = await testEngine();
  const runs = ["condition", "event", "message", "tick"].map((id) => record(id, () => Number.NaN));
  bind("state", "event", { scope: "s", condition_function_id: "condition" });
  bind("durable:subscriber", "message", { topic: "t" });
  bind("cron", "tick", { expression: "0 5 0 * * *" });
  await set("s", "k", 1);
  await publish("t", 1);
  await clock.advance("10m");
  expect([runs.map(({ length }) => length), warnings]).toEqual([[1, 1, 1, 1], []]);
  await expect(call("event")).rejects.toMatchObject({ code: "INVALID_NUMBER" });
});

test.each(["a worker", "the engine"])(
  "a job in %s that fails on another function's result is retried",
  async (host) => {
    const { iii, engine, call, record, enqueue, clock } = await testEngine();
    const runs = record("inner", () => Number.NaN);
    if (host === "a worker") iii.registerFunction("job", () => call("inner"));
    else engine.registerFunction("job", () => engine.call("inner"));
    await enqueue("q", "job");
    await clock.advance("1m");
    expect(runs).toHaveLength(3);
  },
);

test("a result that fails its schema fails its reader, and not its job", async () => {
  const { iii, record, clock } = await testEngine();
  const runs = record("f", () => "many");
  const job = await iii.enqueue(defineFunction("f", { result: z.number() }), undefined, { keep_result: true });
  await clock.advance("1m");
  await expect(job.result()).rejects.toMatchObject({ code: "VALIDATION_FAILED" });
  expect(runs).toHaveLength(1);
});

test.each([
  ["a bare NaN", '"error":null,"result":NaN', { status: "done", error: { code: "deserialization_error" } }],
  ["deep nesting", `"result":${JSON.stringify(nested(200))}`, { status: "done", error: { code: "NESTING_TOO_DEEP" } }],
  ["an error beside a bare NaN", '"error":{"message":"no"},"result":NaN', { status: "delayed" }],
])("another client's reply with %s is told apart from a failure", async (_name, content, expected) => {
  const { iii, engine, settle } = await testEngine();
  const worker = rawWorker(engine);
  worker.send({ type: "registerfunction", id: "f" });
  const job = await iii.enqueue(defineFunction("f"), undefined, { keep_result: true });
  await settle();
  const [{ invocation_id }] = worker.framesOf("invokefunction");
  worker.send(`{"type":"invocationresult","invocation_id":"${invocation_id}",${content}}`);
  await settle();
  expect(await job.get()).toMatchObject(expected);
});

test("a dead letter and its log line name the error, its code and its causes", async () => {
  const { iii, call, clock, warnings } = await testEngine();
  const cause = Object.assign(new Error("refused"), { code: "ECONNREFUSED" });
  iii.registerFunction("f", () => Promise.reject(new TypeError("db: refused", { cause })));
  const job = await iii.enqueue(defineFunction("f"), undefined, { keep_result: true });
  await clock.advance("1m");
  const error = "db: refused (TypeError, ECONNREFUSED)";
  expect(await call("engine::queue::dlq_messages", { topic: "default" })).toMatchObject([{ error }]);
  expect(warnings).toMatchObject([{ error }, { error }, { error }]);
  await expect(job.result()).rejects.toMatchObject({ cause: { name: "TypeError", cause: { code: "ECONNREFUSED" } } });
});
