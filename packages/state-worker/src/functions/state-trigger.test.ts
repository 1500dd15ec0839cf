import { deferred } from "@iii-ts/core/protocol";
import { describe, expect, test } from "vitest";
import { fail, hang, restartableEngine, testEngine } from "../../../../test-support/test-engine.ts";

const valuesOf = (events) => events.map(({ new_value }) => new_value);

test("a write on the line after the registration fires iii's event, and deleting a missing key fires none", async () => {
  const { record, bind, set, call, settle } = await testEngine();
  const events = record("seen");
  const at = { scope: "s", key: "k" };
  bind("state", "seen", at);
  await Promise.all([call("state::delete", at), set("s", "k", 1), set("s", "k", 1), call("state::delete", at)]);
  await settle();
  expect(events).toEqual([
    { type: "state", event_type: "state:created", ...at, old_value: null, new_value: 1 },
    { type: "state", event_type: "state:updated", ...at, old_value: 1, new_value: 1 },
    { type: "state", event_type: "state:deleted", ...at, old_value: 1, new_value: null },
  ]);
});

test.each([
  [{}, ["s/a", "s/ab", "s/b", "t/a", "s/a"]],
  [{ scope: "s", key: null }, ["s/a", "s/ab", "s/b", "s/a"]],
  [{ key: "a" }, ["s/a", "t/a", "s/a"]],
  [{ scope: "s", key_prefix: "a" }, ["s/a", "s/ab", "s/a"]],
  [{ event_types: ["state:updated"] }, ["s/a"]],
  [{ scope: "" }, []],
])("the filter %j", async (config, expected) => {
  const { record, bind, set, settle } = await testEngine();
  const events = record("seen");
  bind("state", "seen", config);
  for (const path of ["s/a", "s/ab", "s/b", "t/a", "s/a"]) await set(...path.split("/"), 1);
  await settle();
  expect(events.map(({ scope, key }) => `${scope}/${key}`)).toEqual(expected);
});

test("a failing key waits for its retries while other keys move, and ends as a dead letter that can be redriven", async () => {
  const { record, bind, set, call, clock, settle } = await testEngine();
  let isBroken = true;
  const ids = [];
  const events = record(
    "seen",
    ({ new_value }, { job_id }) => new_value === "a1" && ids.push(job_id) && isBroken && fail(),
  );
  bind("state", "seen", { queue_config: { maxRetries: 2, backoffDelayMs: 500 } });
  await Promise.all([set("s", "a", "a1"), set("s", "a", "a2"), set("s", "b", "b1")]);
  await clock.advance(499);
  expect(valuesOf(events)).toEqual(["a1", "b1"]);
  await clock.advance(1);
  expect(valuesOf(events)).toEqual(["a1", "b1", "a1", "a2"]);
  const [letter] = await call("engine::queue::dlq_messages", { topic: "state:seen" });
  expect(letter).toMatchObject({ error: "boom", retries: 2, payload: { new_value: "a1" } });
  isBroken = false;
  expect(await call("iii::queue::redrive_message", { queue: "state:seen", message_id: letter.id })).toMatchObject({
    redriven: 1,
  });
  await settle();
  expect(ids).toEqual([letter.id, letter.id, letter.id]);
});

test("only false from a condition consumes an event; one that is away is waited for, and one that throws fails", async () => {
  const { record, bind, set, clock, call } = await testEngine();
  const events = record("seen");
  bind("state", "seen", { condition_function_id: "check" });
  for (const [index, value] of [false, 0, null, "throw"].entries()) await set("s", `k${index}`, value);
  await clock.advance("1h");
  expect(events).toEqual([]);
  record("check", ({ new_value }) => (new_value === "throw" ? fail("bad condition") : new_value));
  await clock.advance("1m");
  expect(valuesOf(events)).toEqual([0, null]);
  expect(await call("engine::queue::dlq_messages", { topic: "state:seen" })).toMatchObject([
    { error: "bad condition", retries: 3 },
  ]);
});

test("trace context and the trigger's metadata reach the handler", async () => {
  const { iii, record, bind, settle } = await testEngine();
  const seen = [];
  record("seen", (_event, metadata, { trace }) => seen.push({ metadata, trace }));
  bind("state", "seen", {}, { team: "billing" });
  const trace = { traceparent: "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01", baggage: "a=1" };
  await iii.trigger({ function_id: "state::set", payload: { scope: "s", key: "k", value: 1 }, ...trace });
  await settle();
  expect(seen).toEqual([
    {
      trace,
      metadata: { team: "billing", job_id: expect.any(String), attempt: 1, max_attempts: 3, queue: "state:seen" },
    },
  ]);
});

test.each([
  [{ scope: 7 }, /scope/],
  [{ key: "a", key_prefix: "a" }, /not both/],
  [{ event_types: ["created"] }, /state:created/],
  [{ queue_config: { maxRetries: "many" } }, /whole number/],
])("the config %j is refused", async (config, message) => {
  const { bind, settle, errors } = await testEngine();
  bind("state", "seen", config);
  await settle();
  expect(errors.map((error) => error.message)).toEqual([expect.stringMatching(message)]);
});

describe("a binding", () => {
  const subscribe = (worker, config = { scope: "s" }) => ({
    events: worker.record("seen"),
    trigger: worker.bind("state", "seen", config),
  });

  test("is shared by replicas, and collects until the last one unregisters", async () => {
    const { worker, set, settle } = await testEngine();
    const replicas = [subscribe(worker()), subscribe(worker())];
    const handled = () => valuesOf(replicas.flatMap(({ events }) => events)).sort();
    await settle();
    for (const n of [1, 2]) await set("s", `k${n}`, n);
    replicas[0].trigger.unregister();
    await settle();
    await set("s", "k", 3);
    await settle();
    replicas[1].trigger.unregister();
    await settle();
    await set("s", "k", 4);
    const late = subscribe(worker());
    await settle();
    expect([handled(), late.events]).toEqual([[1, 2, 3], []]);
  });

  test("collects while its worker is away, across restarts", async () => {
    const start = restartableEngine();
    const first = await start();
    subscribe(first);
    await first.settle();
    const second = await start();
    for (const n of [1, 2, 3]) await second.set("s", "k", n);
    const third = await start();
    const { events } = subscribe(third);
    await third.settle();
    expect(valuesOf(events)).toEqual([1, 2, 3]);
  });

  test("stops collecting after the retention time, says so, and keeps its backlog", async () => {
    const { worker, set, clock, settle, crash, warnings } = await testEngine({ state: { offline_retention: "1h" } });
    const away = worker();
    subscribe(away);
    await clock.advance("2h");
    crash(away.iii);
    await clock.advance("59m");
    await set("s", "k", "kept");
    await clock.advance("5m");
    await set("s", "k", "missed");
    expect(warnings).toEqual([
      expect.objectContaining({ message: "A worker was lost" }),
      expect.objectContaining({
        function_id: "seen",
        backlog: 1,
        message: expect.stringMatching(/stopped collecting/),
      }),
    ]);
    const { events } = subscribe(worker());
    await settle();
    await set("s", "k", "again");
    await settle();
    expect(valuesOf(events)).toEqual(["kept", "again"]);
  });

  test("can be unregistered by its own handler, which then writes", async () => {
    const { record, bind, set, get, settle } = await testEngine();
    const events = record("seen", async () => {
      trigger.unregister();
      await set("s", "k", "second");
    });
    const trigger = bind("state", "seen", {});
    await set("s", "k", "first");
    await settle();
    expect([valuesOf(events), await get("s", "k")]).toEqual([["first"], "second"]);
  });

  test("that broadcasts reaches every holder, with linked versions, and leaves nothing behind", async () => {
    const { worker, set, settle, crash, call } = await testEngine();
    const replicas = [worker(), worker()];
    const seen = replicas.map((replica) => {
      const changes = [];
      replica.record("cache", ({ new_value }, { version, previous_version }) =>
        changes.push({ new_value, version, previous_version }),
      );
      replica.bind("state", "cache", { scope: "flags", delivery: "broadcast" });
      return changes;
    });
    await settle();
    await Promise.all([set("flags", "k", 1), set("flags", "k", 2)]);
    await settle();
    expect(seen[0]).toEqual(seen[1]);
    expect(seen[0]).toMatchObject([
      { new_value: 1, previous_version: null },
      { new_value: 2, previous_version: seen[0][0].version },
    ]);
    for (const { iii } of replicas) crash(iii);
    await settle();
    await set("flags", "k", 3);
    expect((await call("engine::queue::list_topics")).map(({ name }) => name)).toEqual(["default"]);
  });
});

describe("a sync trigger", () => {
  test("holds the reply for the first attempt only, and holds no lock", async () => {
    const { record, bind, set, get, settle } = await testEngine();
    const gate = deferred();
    const seenInside = [];
    record("seen", async () => {
      seenInside.push(await get("s", "k"));
      await gate.promise;
      fail();
    });
    bind("state", "seen", { sync: true });
    let isAnswered = false;
    const reply = set("s", "k", 1).then(() => (isAnswered = true));
    await settle();
    expect([seenInside, isAnswered]).toEqual([[1], false]);
    gate.resolve();
    await settle();
    expect(isAnswered).toBe(true);
    await reply;
  });

  // The file adapter starts an event before its write is answered, which must not pass for a handler's own write.
  test.each([1, 2])("waits on the file adapter when the writer runs the handler (writes: %i)", async (count) => {
    const { record, bind, call, get } = await restartableEngine()();
    const finished = [];
    record("seen", async ({ new_value }) => {
      await get("s", "k");
      finished.push(new_value);
    });
    bind("state", "seen", { sync: true });
    const writes = Array.from({ length: count }, (_, value) => ({ type: "set", scope: "s", key: "k", value }));
    await call("state::transaction", { writes });
    expect(finished).toEqual(writes.map(({ value }) => value));
  });

  test("does not wait for itself, or for a worker that is away", async () => {
    const { worker, set, settle, crash } = await testEngine({ state: { sync_triggers: true } });
    const other = worker();
    const events = other.record("seen", ({ new_value }) => new_value < 3 && other.set("s", "k", new_value + 1));
    other.bind("state", "seen", {});
    await settle();
    let replies = 0;
    void set("s", "k", 1).then(() => replies++);
    await settle();
    expect([valuesOf(events), replies]).toEqual([[1, 2, 3], 1]);
    crash(other.iii);
    await settle();
    void set("s", "k", 9).then(() => replies++);
    await settle();
    expect(replies).toBe(2);
  });

  test("gives up on a handler that hangs", async () => {
    const { record, bind, set } = await testEngine();
    record("seen", hang);
    bind("state", "seen", { sync: true });
    expect(await set("s", "k", 1)).toEqual({ old_value: null, new_value: 1 });
  });
});

test("triggers_enabled: false fires nothing, and refuses a broadcast", async () => {
  const { record, bind, set, settle, errors } = await testEngine({ state: { triggers_enabled: false } });
  const events = record("seen");
  for (const delivery of ["shared", "broadcast"]) bind("state", "seen", { delivery });
  await set("s", "k", 1);
  await settle();
  expect([events, errors.map(({ message }) => message)]).toEqual([[], [expect.stringMatching(/triggers_enabled/)]]);
});
