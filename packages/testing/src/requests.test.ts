import { describe, expect, test } from "vitest";
import { START, testEngine } from "../../../test-support/test-engine.ts";

const key = { scope: "s", key: "k" };
const job = { queue: "default", function_id: "work" };
const refusalOf = (call) =>
  call.then(
    () => "accepted",
    ({ message }) => message,
  );

/** A client library sends this by itself, with fields that differ from one library to the next. */
const INTRODUCTION = "engine::workers::register";
/** These refuse every call from a client, whatever its fields. */
const ENGINES_OWN = ["workflow::change", "workflow::chore"];

async function builtIns() {
  const started = await testEngine();
  const ids = started.engine.functions.all().map(({ id }) => id);
  return { ...started, ids: ids.filter((id) => id !== INTRODUCTION && !ENGINES_OWN.includes(id)) };
}

describe("a field that would be ignored", () => {
  test("is refused by every built-in function", async () => {
    const { call, ids } = await builtIns();
    expect(ids.length).toBeGreaterThan(45);
    for (const id of ids) expect(await refusalOf(call(id, { nonsense: 1 })), id).toContain("nonsense: Unknown field.");
  });

  test.each([
    ["state::set", { ...key, value: 2, ifVersion: "stale" }, "Did you mean if_version?"],
    ["state::set", { ...key, value: 2, ifVersion: null }, "Did you mean if_version?"],
    ["state::set", { ...key, value: 2, ttl: 5 }, "Did you mean ttl_ms?"],
    ["state::delete", { ...key, ttl_ms: 5 }, "Allowed fields: scope, key, if_version."],
    [
      "state::update",
      { ...key, ops: [{ type: "merge", paht: "a", value: {} }] },
      "ops.0.paht: Unknown field. Allowed fields: type, path, value. Did you mean path?",
    ],
    ["state::update", { ...key, ops: [{ type: "remove", path: "", value: 1 }] }, "ops.0.value: Unknown field."],
    ["state::transaction", { writes: [{ type: "delete", ...key, version: "v" }] }, "writes.0: version: Unknown"],
    ["state::transaction", { checks: [{ ...key, version: null, value: 1 }] }, "checks.0.value: Unknown"],
    ["state::transaction", { enqueue: [{ ...job, delay: 5 }] }, "enqueue.0: delay: Unknown"],
    ["state::transaction", { publish: [{ topic: "t", data: 1, delay_ms: 5 }] }, "publish.0: delay_ms: Unknown"],
    ["engine::queue::enqueue_batch", { jobs: [job, { ...job, payload: 1 }] }, "jobs.1: payload: Unknown"],
    ["iii::queue::discard", { queue: "default", message_id: "one" }, "message_id: Unknown"],
    ["iii::queue::purge", { queue: "default", status: "delayed" }, "status: Unknown"],
    ["iii::queue::purge", { queue: "default", topic: "other" }, "Give only one"],
    ["engine::functions::list", { status: "connected" }, "status: Unknown"],
    ["engine::workers::info", { name: "a", id: "b" }, '"name" or "id"'],
  ])("is refused by %s: %j", async (id, payload, words) => {
    const { call, set, get } = await testEngine();
    await set("s", "k", 1);
    expect(await refusalOf(call(id, payload))).toContain(words);
    expect(await get("s", "k")).toBe(1);
  });

  test.each([
    [{ type: "enqueue", queue: "default", delayMs: 86_400_000 }, "Did you mean delay_ms?"],
    [{ type: "enqueue", queue: "default", data: { other: 1 } }, "action.data"],
    [{ type: "void", delay_ms: 1000 }, "action.delay_ms"],
    [{ type: "enqeue", queue: "default" }, 'Expected { type: "void" }'],
  ])("is refused in the action %j", async (action, words) => {
    const { engine, record, settle } = await testEngine();
    const runs = record("work");
    await settle();
    expect(await refusalOf(engine.call("work", {}, { action }))).toContain(words);
    await settle();
    expect(runs).toEqual([]);
  });

  test.each([
    ["state", { scope: "s", keyPrefix: "a" }, "Did you mean key_prefix?"],
    ["state", { queue_config: { maxRetrys: 9 } }, "Did you mean maxRetries?"],
    ["durable:subscriber", { topics: ["t"] }, "Did you mean topic?"],
    ["durable:subscriber", { topic: "t", queue_config: { type: "fifi" } }, "Expected standard or fifo"],
    ["durable:subscriber", { topic: "t", queue_config: { maxRetries: 1, max_retries: 2 } }, "both spellings"],
    ["durable:subscriber", { topic: "t", queue_config: { onDead: "block" } }, "Only a fifo trigger"],
    ["cron", { expression: "0 9 * * *", timeZone: "Asia/Tokyo" }, "Did you mean timezone?"],
    ["engine::workers-available", { condition_function_id: "f" }, "condition_function_id: Unknown"],
  ])("refuses a %s trigger with %j", async (type, config, words) => {
    const { bind, errors, settle } = await testEngine();
    bind(type, "work", config);
    await settle();
    expect(errors.map(({ message }) => message)).toEqual([expect.stringContaining(words)]);
  });

  test("passes if it is a note, or one that iii's clients send", async () => {
    const { call, bind, record, publish, errors, settle } = await testEngine();
    const notes = { metadata: { a: 1 }, description: "why", _caller_worker_id: "w" };
    await call("state::update", { ...key, ...notes, ops: [{ type: "set", path: "", value: 1, ...notes }] });
    await call("state::transaction", { ...notes, enqueue: [{ ...job, ...notes }] });
    const heard = record("hear");
    const queue_config = {
      type: "concurrent",
      visibilityTimeout: 1,
      delaySeconds: 0,
      backoffType: "x",
      maxPriority: 1,
    };
    bind("durable:subscriber", "hear", { topic: "t", queue_config, ...notes });
    await publish("t", 1);
    await settle();
    expect([heard, errors]).toEqual([[1], []]);
  });
});

describe("a time", () => {
  test.each([
    [{ run_at: new Date("31/12/2031") }, "Invalid Date"],
    [{ run_at: null }, "Invalid Date"],
    [{ run_at: START / 1000 + 3600 }, "Multiply seconds by 1000"],
    [{ run_at: START * 1000 }, "milliseconds since the Unix epoch"],
    [{ run_at: "2031-02-29T09:00:00Z" }, "must exist"],
    [{ run_at: "2031-02-01T09:00:00" }, "with an offset"],
    [{ run_at: "9999-01-01T00:00:00Z" }, "before the year 2286"],
    [{ delay_ms: START + 1000 }, "at most 1000000000000 ms"],
  ])("is refused as %o", async (options, words) => {
    const { engine, enqueue } = await testEngine();
    const action = { type: "enqueue", queue: "default", ...options };
    expect(await refusalOf(enqueue("default", "work", {}, options))).toContain(words);
    expect(await refusalOf(engine.call("work", {}, { action }))).toContain(words);
  });

  test("may be a Date, also in the engine's own process", async () => {
    const { engine, record, clock } = await testEngine();
    const runs = record("work");
    await engine.call("work", 1, { action: { type: "enqueue", queue: "default", run_at: new Date(START + 5000) } });
    await clock.advance(4999);
    expect(runs).toEqual([]);
    await clock.advance(1);
    expect(runs).toEqual([1]);
  });
});

test("a list over its limit is refused before its items are read", async () => {
  const { engine } = await testEngine();
  const many = Array(1_000_000).fill(0);
  for (const [id, field, rest] of [
    ["state::update", "ops", key],
    ["state::transaction", "checks"],
    ["state::transaction", "writes"],
    ["state::transaction", "publish"],
    ["engine::queue::enqueue_batch", "jobs"],
    ["engine::functions::list", "workers"],
    ["engine::functions::info", "function_ids"],
  ]) {
    expect(await refusalOf(engine.call(id, { ...rest, [field]: many }))).toMatch(/at most \d+ items|limit is 1000\b/);
  }
});

test("every refusal of a value by a built-in function says what is allowed", async () => {
  const { engine, ids } = await builtIns();
  const messages = new Set();
  for (const id of ids) {
    const fields = /Allowed fields: (.*)\./.exec(await refusalOf(engine.call(id, { nonsense: 1 })))?.[1].split(", ");
    for (const field of fields ?? []) {
      for (const value of [-1, 0.5, 3e15, "", "x".repeat(9000), true, [], [0], [{}], {}, undefined]) {
        // Valid neighbours, so that the refusals that are shown include this field's.
        const valid = Object.entries({ ...key, ...job }).filter(([name]) => fields.includes(name));
        const outcome = await engine.call(id, { ...Object.fromEntries(valid), [field]: value }).catch((error) => error);
        if (outcome?.code === "deserialization_error") messages.add(outcome.message);
      }
    }
  }
  expect(messages).toContain(
    "keep_result: Expected true, false, from 0 to 1000000000000 milliseconds, or a length of time such as 7d.",
  );
  expect(messages).toContain("priority: Expected a whole number from 0 to 255.");
  expect([...messages].filter((message) => /Invalid (?!Date)|Too (big|small)|Expected any/.test(message))).toEqual(
    [...messages].filter((message) => /Missing\. Expected any/.test(message)),
  );
});
