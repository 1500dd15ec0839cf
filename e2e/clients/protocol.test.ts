import { describe, expect, test } from "vitest";
import { connect } from "../support/clients.ts";
import { engineForSuite } from "../support/processes.ts";
import { fail, gate, INCREMENT, uniqueName } from "../support/steps.ts";
import { SDKS } from "./sdks.ts";

const queue_configs = { default: { backoff_ms: 10 }, patient: { backoff_ms: 3_600_000 } };
const engine = engineForSuite(() => ({
  config: { workers: [{ name: "iii-state" }, { name: "iii-queue", config: { queue_configs } }] },
}));

describe.each(SDKS)("$name", (sdk) => {
  const { Void, Enqueue } = sdk.TriggerAction;
  const worker = (options) => connect(engine, options, sdk.registerWorker);

  test("plain, void and enqueue calls reach another worker with nothing injected", async () => {
    const [caller, callee, function_id] = [worker(), worker(), uniqueName()];
    const payloads = callee.record(function_id, async (payload) => ({ echo: payload }));
    await callee.registered();
    const call = (how, action) => caller.iii.trigger({ function_id, payload: { how }, action });
    expect(await call("plain")).toEqual({ echo: { how: "plain" } });
    expect(await call("void", Void())).toBeUndefined();
    expect(await call("job", Enqueue({ queue: "default" }))).toEqual({ messageReceiptId: expect.any(String) });
    await expect.poll(() => payloads).toEqual([{ how: "plain" }, { how: "void" }, { how: "job" }]);
  });

  test("each kind of failure has iii's code", async () => {
    const [{ call, enqueue }, callee, name] = [worker(), worker(), uniqueName()];
    callee.record(`${name}::throws`, async () => fail("boom"));
    const started = callee.record(`${name}::hangs`, () => gate().opened);
    await callee.registered();
    await expect(call(`${name}::throws`, {})).rejects.toMatchObject({
      code: "invocation_failed",
      message: expect.stringContaining("boom"),
      stacktrace: expect.stringContaining("Error: boom"),
    });
    await expect(call(`${name}::absent`, {})).rejects.toMatchObject({ code: "function_not_found" });
    await expect(call("state::get", { scope: 1 })).rejects.toMatchObject({ code: "deserialization_error" });
    await expect(enqueue("undeclared", name, {})).rejects.toMatchObject({ code: "enqueue_error" });
    const orphaned = call(`${name}::hangs`, {}).catch((error) => error);
    await expect.poll(() => started).toHaveLength(1);
    await callee.iii.shutdown();
    expect(await orphaned).toMatchObject({ code: "invocation_stopped" });
  });

  test("a result over the message limit fails that call, and the worker's other calls finish", async () => {
    const [{ call, record }, name, slow] = [worker(), uniqueName(), gate()];
    record(`${name}::slow`, () => slow.opened);
    record(`${name}::huge`, async () => "x".repeat(32 * 1024 * 1024));
    const other = call(`${name}::slow`, {});
    await expect(call(`${name}::huge`, {})).rejects.toMatchObject({ code: "MESSAGE_TOO_LARGE" });
    slow.open("finished");
    expect(await other).toBe("finished");
  });

  test("state replies and events have iii's shapes", async () => {
    const [{ call, get, set, update, listen }, scope] = [worker(), uniqueName()];
    const events = listen("state", scope, { scope, key: "a" });
    expect(await get(scope, "a")).toBeUndefined();
    expect(await set(scope, "a", 1)).toEqual({ old_value: null, new_value: 1 });
    expect(await update(scope, "a", INCREMENT)).toEqual({ old_value: 1, new_value: 2 });
    await set(scope, "b", null);
    expect(await get(scope, "b")).toBeNull();
    expect(await call("state::list", { scope })).toEqual([2, null]);
    expect((await call("state::list_groups", {})).groups).toContain(scope);
    expect(await call("state::delete", { scope, key: "a" })).toBe(2);
    const about = { type: "state", scope, key: "a" };
    await expect
      .poll(() => events)
      .toEqual([
        { ...about, event_type: "state:created", old_value: null, new_value: 1 },
        { ...about, event_type: "state:updated", old_value: 1, new_value: 2 },
        { ...about, event_type: "state:deleted", old_value: 2, new_value: null },
      ]);
  });

  test("a condition filters events, and an unregistered trigger gets none", async () => {
    const [{ set, record, bind, listen }, scope] = [worker(), uniqueName()];
    record(`${scope}::is-even`, async ({ new_value }) => new_value % 2 === 0);
    const unwanted = record(`${scope}::unwanted`);
    bind("state", `${scope}::unwanted`, { scope }).unregister();
    const events = listen("state", scope, { scope, condition_function_id: `${scope}::is-even` });
    for (const value of [1, 2, 3, 4]) await set(scope, "key", value);
    await expect.poll(() => events.map(({ new_value }) => new_value)).toEqual([2, 4]);
    expect(unwanted).toEqual([]);
  });

  test("each subscriber of a topic gets a copy, and a dead one is redriven to its own subscriber", async () => {
    const [{ call, publish, listen, deadLetters }, topic] = [worker(), uniqueName()];
    const queue_config = { maxRetries: 2, backoffDelayMs: 1 };
    const steady = listen("durable:subscriber", `${topic}::steady`, { topic });
    const shaky = listen("durable:subscriber", `${topic}::shaky`, { topic, queue_config }, async () => {
      if (shaky.length <= 2) fail("not yet");
    });
    await publish(topic, { order: 7 });
    await expect
      .poll(() => deadLetters(topic))
      .toMatchObject([{ payload: { order: 7 }, error: "not yet", retries: 2 }]);
    expect(await call("iii::queue::redrive", { queue: topic })).toEqual({ queue: topic, redriven: 1 });
    await expect.poll(() => [steady.length, shaky.length]).toEqual([1, 3]);
  });

  test("an error's message can set the time of the retry, or forbid it", async () => {
    const [{ call, enqueue, record, deadLetters }, name] = [worker(), uniqueName()];
    const runs = record(name, async () => fail(runs.length === 1 ? "RETRY_AFTER 50: busy" : "NO_RETRY: hopeless"));
    const id = await enqueue("patient", name, {});
    await expect.poll(() => deadLetters("patient")).toMatchObject([{ id, error: "NO_RETRY: hopeless", retries: 2 }]);
    await call("iii::queue::discard_message", { queue: "patient", message_id: id });
    expect(await deadLetters("patient")).toEqual([]);
  });

  if (sdk.seesMetadata)
    test("a handler sees its job's id, which is the same in a retry", async () => {
      const [{ enqueue, record }, name, seen] = [worker(), uniqueName(), []];
      record(name, async (_, metadata) => seen.push(metadata) === 1 && fail("once"));
      const job_id = await enqueue("default", name, {});
      await expect
        .poll(() => seen)
        .toEqual([1, 2].map((attempt) => ({ job_id, attempt, max_attempts: 3, queue: "default" })));
    });

  test("a transaction writes and enqueues once per idempotency key, and reports a conflict", async () => {
    const [{ get, record, transact }, scope] = [worker(), uniqueName()];
    const jobs = record(scope);
    const transaction = {
      checks: [{ scope, key: "count", version: null }],
      writes: [{ type: "update", scope, key: "count", ops: INCREMENT }],
      enqueue: [{ queue: "default", function_id: scope, data: { n: 1 } }],
    };
    const first = await transact({ ...transaction, idempotency_key: scope });
    expect(await transact({ ...transaction, idempotency_key: scope })).toMatchObject({ ...first, replayed: true });
    await expect(transact(transaction)).rejects.toMatchObject({ code: "VERSION_CONFLICT" });
    await expect.poll(() => jobs).toEqual([{ n: 1 }]);
    expect(await get(scope, "count")).toBe(1);
  });

  test("a worker provides a trigger type to another", async () => {
    const [provider, subscriber, type, held] = [worker(), worker(), uniqueName(), new Map()];
    provider.iii.registerTriggerType(
      { id: type, description: "A doorbell" },
      {
        registerTrigger: async (trigger) => void held.set(trigger.id, trigger),
        unregisterTrigger: async ({ id }) => void held.delete(id),
      },
    );
    subscriber.record(`${type}::answer`, async ({ visitor }) => `Hello, ${visitor}`);
    const trigger = subscriber.bind(type, `${type}::answer`, { door: "front" });
    await expect.poll(() => [...held.values()]).toMatchObject([{ config: { door: "front" } }]);
    const [{ function_id }] = held.values();
    expect(await provider.call(function_id, { visitor: "Ada" })).toBe("Hello, Ada");
    trigger.unregister();
    if (!sdk.ignoresUnregistrations) await expect.poll(() => held.size).toBe(0);
  });

  test("discovery answers in this version's shapes", async () => {
    const name = uniqueName();
    const { iii, call, bind, registered } = worker({ workerName: name });
    iii.registerFunction(name, async () => {}, { description: "Does nothing" });
    bind("state", name, { scope: name });
    await registered();
    const rowsOf = async (list) => (await call(`engine::${list}::list`, {}))[list.replace("-", "_")];
    const lists = async (list, row) => expect(await rowsOf(list)).toContainEqual(expect.objectContaining(row));
    const described = { function_id: name, description: "Does nothing" };
    const binding = { trigger_type: "state", function_id: name, config: { scope: name } };
    await lists("workers", { name, runtime: "node", status: "connected", function_count: 1 });
    if (sdk.hasOldDiscovery) {
      await lists("workers", { name, functions: [name], pid: process.pid });
      await lists("functions", { ...described, request_format: null, response_format: null, metadata: null });
      await lists("triggers", binding);
      await lists("trigger-types", { id: "state" });
    } else {
      await lists("functions", { ...described, worker_name: name });
      await lists("registered-triggers", { ...binding, worker_name: name });
      await lists("triggers", { id: "state", worker_name: "iii-state" });
      expect(await call("engine::functions::info", { function_id: name })).toMatchObject({
        registered_triggers: [{ trigger_type: "state" }],
      });
    }
  });
});
