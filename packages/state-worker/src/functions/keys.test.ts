import { describe, expect, test } from "vitest";
import { START, testEngine } from "../../../../test-support/test-engine.ts";

const at = { scope: "s", key: "k" };
const increment = { type: "increment", path: "n", by: 1 };

test("set, get and delete reply as iii does, and tell a missing key from null", async () => {
  const { set, get, call } = await testEngine();
  expect(await get("s", "k")).toBeUndefined();
  expect(await set("s", "k", null)).toEqual({ old_value: null, new_value: null });
  expect(await get("s", "k")).toBeNull();
  expect(await call("state::set", { ...at, data: [1], _caller_worker_id: "w" })).toEqual({
    old_value: null,
    new_value: [1],
  });
  expect(await call("state::delete", at)).toEqual([1]);
  expect(await call("state::delete", at)).toBeUndefined();
});

test("values come back unchanged", async () => {
  const { set, get } = await testEngine();
  const value = { ...JSON.parse('{"__proto__":{"a":[]}}'), empty: {}, id: 18446744073709551615n };
  await set("", "", value);
  expect(Object.entries(await get("", ""))).toEqual(Object.entries(value));
});

test("calls on one key apply in the order sent, without being awaited", async () => {
  const { set, get, call } = await testEngine();
  const replies = await Promise.all([
    get("s", "k"),
    set("s", "k", { n: 1 }),
    get("s", "k"),
    call("state::update", { ...at, ops: [increment] }),
    get("s", "k"),
    call("state::list", { scope: "s" }),
  ]);
  expect([replies[0], replies[2], replies[4], replies[5]]).toEqual([undefined, { n: 1 }, { n: 2 }, [{ n: 2 }]]);
});

test("concurrent increments each see their own step", async () => {
  const { worker } = await testEngine();
  const workers = [worker(), worker(), worker()];
  const replies = await Promise.all(
    Array.from({ length: 3000 }, (_, i) => workers[i % 3].call("state::update", { ...at, ops: [increment] })),
  );
  expect(replies.map(({ new_value }) => new_value.n).sort((a, b) => a - b)).toEqual(
    Array.from({ length: 3000 }, (_, i) => i + 1),
  );
});

test("an update with a failing op stores nothing and fires nothing, unless it skips failures", async () => {
  const { set, get, call, record, bind, settle } = await testEngine();
  await set("s", "k", { n: 1, text: "x" });
  const events = record("seen");
  bind("state", "seen", {});
  const ops = [increment, { ...increment, path: "text" }, { type: "merge", value: 1 }];
  const reply = await call("state::update", { ...at, ops });
  expect(reply.new_value).toEqual(reply.old_value);
  expect(reply.errors.map(({ op_index }) => op_index)).toEqual([1, 2]);
  await settle();
  expect([await get("s", "k"), events]).toEqual([{ n: 1, text: "x" }, []]);
  expect((await call("state::update", { ...at, ops, skip_failed: true })).new_value.n).toBe(2);
});

test.each([
  ["state::set", at, "deserialization_error", /exactly one/],
  ["state::set", { ...at, value: 1, data: 2 }, "deserialization_error", /exactly one/],
  ["state::get", { scope: 1, key: "k" }, "deserialization_error", /scope/],
  ["state::get", undefined, "deserialization_error", /scope/],
  ["state::update", { ...at, ops: [{ type: "pop" }] }, "deserialization_error", /ops\.0/],
  ["state::update", { ...at, ops: [{ ...increment, by: 0.5 }] }, "deserialization_error", /whole number/],
  ["state::update", { ...at, ops: [{ type: "append", path: "a" }] }, "deserialization_error", /ops\.0\.value/],
  ["state::update", { ...at, ops: [{ type: "set", path: ["a"] }] }, "deserialization_error", /path/],
  ["state::set", { ...at, key: "é".repeat(513), value: 1 }, "NAME_TOO_LONG", /1026 bytes.*1024/],
  ["state::set", { ...at, key: "a\0", value: 1 }, "INVALID_NAME", /NUL/],
  ["state::set", { ...at, scope: "\ud800", value: 1 }, "INVALID_NAME", /surrogate/],
  ["state::list", { scope: "__iii__/triggers" }, "INVALID_NAME", /engine's own/],
  ["state::set", { ...at, value: "x".repeat(99) }, "VALUE_TOO_LARGE", /101 bytes and max_value_bytes is 100/],
  ["state::update", { ...at, ops: [{ type: "append", value: "x".repeat(99) }] }, "VALUE_TOO_LARGE", /max_value_bytes/],
  ["state::set", { ...at, value: 1, ttl_ms: 0 }, "deserialization_error", /ttl_ms/],
])("%s refuses %j", async (id, payload, code, message) => {
  const { call } = await testEngine({ state: { max_value_bytes: 100 } });
  await expect(call(id, payload)).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
  expect(await call("state::list_groups")).toEqual({ groups: [] });
});

test("a value of 128 levels is stored, updated and delivered; one of 129 is refused", async () => {
  const { engine, set, call, record, bind, settle } = await testEngine();
  const nested = (levels) => JSON.parse("[".repeat(levels) + "]".repeat(levels));
  const events = record("seen");
  bind("state", "seen", {});
  await set("s", "k", nested(128));
  await call("state::update", { ...at, ops: [{ type: "set", path: "", value: nested(128) }] });
  await settle();
  expect(events.map(({ new_value }) => new_value)).toEqual([nested(128), nested(128)]);
  await expect(engine.call("state::set", { ...at, value: nested(129) })).rejects.toMatchObject({
    code: "NESTING_TOO_DEEP",
  });
});

describe("versions", () => {
  test("of twenty writers against one version, one wins, and the version never matches again", async () => {
    const { set, call, worker } = await testEngine();
    expect(await call("state::get_entry", at)).toEqual({ version: null });
    await set("s", "k", 0, { if_version: null });
    const { value, version } = await call("state::get_entry", at);
    expect(value).toBe(0);
    const tries = await Promise.allSettled(
      Array.from({ length: 20 }, (_, i) => worker().set("s", "k", i, { if_version: version })),
    );
    expect(tries.map(({ reason }) => reason?.code).sort()).toEqual([...Array(19).fill("VERSION_CONFLICT"), undefined]);
    await expect(set("s", "k", 1, { if_version: null })).rejects.toThrow(/already exists/);
    await call("state::delete", at);
    await set("s", "k", 0);
    await expect(call("state::delete", { ...at, if_version: version })).rejects.toThrow(
      /VERSION_CONFLICT.*has changed/,
    );
  });

  test("compare-and-set compares values, whatever the order of their fields", async () => {
    const { call } = await testEngine();
    const swap = (expected, value) => call("state::compare-and-set", { ...at, expected, value });
    expect(await swap(1, 2)).toEqual({ swapped: false, current: null });
    expect(await swap(undefined, { a: 1, b: 2 })).toEqual({ swapped: true });
    expect(await swap(null, 3)).toEqual({ swapped: false, current: { a: 1, b: 2 } });
    expect(await swap({ b: 2, a: 1 }, 3)).toEqual({ swapped: true });
  });
});

describe("lifetimes", () => {
  test("an update keeps a lifetime, a set clears it, and its end fires an event", async () => {
    const { set, get, call, clock, record, bind } = await testEngine();
    const events = record("gone");
    bind("state", "gone", { event_types: ["state:deleted"] });
    await set("s", "k", { n: 0 }, { ttl_ms: 1000 });
    await set("s", "cleared", 1, { ttl_ms: 1000 });
    await clock.advance(999);
    await call("state::update", { ...at, ops: [increment] });
    await set("s", "cleared", 2);
    expect(await call("state::get_entry", at)).toMatchObject({ value: { n: 1 }, expires_at: START + 1000 });
    await clock.advance(1);
    expect([await get("s", "k"), await get("s", "cleared")]).toEqual([undefined, 2]);
    expect(events).toEqual([
      { type: "state", event_type: "state:deleted", ...at, old_value: { n: 1 }, new_value: null, reason: "expired" },
    ]);
  });

  test("an expired key is invisible before it is swept, and a write over it follows its deletion", async () => {
    const { engine, set, get, call, record, bind, settle } = await testEngine();
    const events = record("seen");
    bind("state", "seen", {});
    await set("s", "k", "old", { ttl_ms: 1000 });
    // Time passes, and no timer fires.
    engine.clock.now = () => START + 1000;
    expect(
      await Promise.all([
        get("s", "k"),
        call("state::list", { scope: "s" }),
        call("state::scan", { scope: "s" }),
        call("state::list_groups"),
      ]),
    ).toEqual([undefined, [], { entries: [] }, { groups: [] }]);
    expect(await set("s", "k", "new", { if_version: null })).toEqual({ old_value: null, new_value: "new" });
    await settle();
    expect(events.map(({ event_type, reason }) => [event_type, reason])).toEqual([
      ["state:created", undefined],
      ["state:deleted", "expired"],
      ["state:created", undefined],
    ]);
  });

  test("keys that are never read again leave nothing behind", async () => {
    const { engine, set, clock } = await testEngine();
    await Promise.all(Array.from({ length: 3000 }, (_, i) => set("s", `k${i}`, i, { ttl_ms: 1000 + (i % 3) })));
    await clock.advance(1002);
    const { adapter } = engine.backends[0];
    expect([await adapter.listGroups(), (await adapter.transactional.expiring(1)).entries]).toEqual([[], []]);
  });
});
