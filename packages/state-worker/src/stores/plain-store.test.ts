import { setImmediate as nextTurn } from "node:timers/promises";
import { openMemoryState } from "@iii-ts/adapter-memory";
import { registerAdapter } from "@iii-ts/core";
import { MIB } from "@iii-ts/core/protocol";
import { expect, it, onTestFinished, vi } from "vitest";
import { engineWith, recorded } from "../../../../test-support/embedded-engine.ts";

registerAdapter({
  kind: "state",
  name: "plain",
  create: (engine) => ({ ...openMemoryState(engine), transactional: undefined }),
});

const KEY = { scope: "s", key: "k" };
const increment = { ...KEY, ops: [{ type: "increment", path: "", by: 1 }] };

async function watched(config = {}) {
  const engine = await engineWith({ "iii-state": { adapter: "plain" } });
  const trigger = await engine.registerTrigger({
    type: "state",
    function_id: "watch",
    config: { scope: "s", ...config },
  });
  return { engine, trigger, set: (key, value) => engine.call("state::set", { scope: "s", key, value }) };
}

it("fires one event for each change, in the order of calls that were not awaited", async () => {
  const { engine, set } = await watched();
  const events = recorded(engine, "watch");
  await Promise.all([
    engine.call("state::delete", KEY),
    set("k", null),
    set("k", 1),
    engine.call("state::update", increment),
    engine.call("state::update", { ...KEY, ops: [{ type: "append", path: "", value: 1 }] }),
    engine.call("state::set", { scope: "other", key: "k", value: 0 }),
    engine.call("state::delete", KEY),
  ]);
  await expect
    .poll(() => events.map((event) => [event.event_type, event.old_value, event.new_value]))
    .toEqual([
      ["state:created", null, null],
      ["state:updated", null, 1],
      ["state:updated", 1, 2],
      ["state:deleted", 2, null],
    ]);
});

it("keeps events for an absent function, retries them, and redrives the dead", async () => {
  const { engine, set } = await watched({ queue_config: { maxRetries: 2, backoffDelayMs: 1 } });
  await set("k", 1);
  const events = recorded(engine, "watch", () => (events.length <= 2 ? Promise.reject(new Error("no")) : undefined));
  const deadTopics = () => engine.call("engine::queue::dlq_topics", {});
  await expect.poll(deadTopics).toMatchObject([{ message_count: 1 }]);
  await engine.call("iii::queue::redrive", { queue: (await deadTopics())[0].topic });
  await expect.poll(() => events).toHaveLength(3);
});

it("answers a write after its sync trigger has run", async () => {
  const { engine, set } = await watched({ sync: true });
  recorded(engine, "watch", (event) => engine.call("state::set", { scope: "copy", key: "k", value: event.new_value }));
  await set("k", 1);
  expect(await engine.call("state::get", { scope: "copy", key: "k" })).toBe(1);
});

it("collects nothing once the trigger is unregistered", async () => {
  const { engine, trigger, set } = await watched();
  const events = recorded(engine, "watch");
  trigger.unregister();
  await set("k", "unwatched");
  await engine.registerTrigger({ type: "state", function_id: "watch", config: { scope: "s" } });
  await set("k", "watched");
  await expect.poll(() => events.map((event) => event.new_value)).toEqual(["watched"]);
});

/** Sixteen triggers, so that each write of `BIG` adds just over 8 MiB of events, or 16 MiB over an old value. */
async function heavilyWatched() {
  const { engine, set } = await watched();
  const functionIds = ["watch", ...Array.from({ length: 15 }, (_, index) => `watch${index}`)];
  for (const function_id of functionIds.slice(1)) {
    await engine.registerTrigger({ type: "state", function_id, config: { scope: "s" } });
  }
  return { engine, set, functionIds };
}
const BIG = "x".repeat(MIB / 2);

it("refuses watched writes while undelivered events fill 64 MiB, and loses none", async () => {
  const { engine, set, functionIds } = await heavilyWatched();
  const fates = await Promise.allSettled(Array.from({ length: 8 }, () => set("k", BIG)));
  expect(fates.filter(({ status }) => status === "fulfilled")).toHaveLength(5);
  await expect(set("other", 1)).rejects.toMatchObject({ reason: "NOT_APPLIED" });
  expect(await engine.call("state::get", { scope: "s", key: "other" })).toBeUndefined();
  await engine.call("state::set", { scope: "unwatched", key: "k", value: 1 });
  const heard = functionIds.map((id) => recorded(engine, id));
  await expect.poll(() => heard.map((events) => events.length)).toEqual(functionIds.map(() => 5));
  await expect.poll(() => set("other", 1).catch(String)).toMatchObject({ new_value: 1 });
});

it("never refuses a writer whose events are being delivered, however fast it is", async () => {
  const { engine, set, functionIds } = await heavilyWatched();
  const heard = functionIds.map((id) => recorded(engine, id));
  vi.useFakeTimers({ toFake: ["setTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  for (let round = 1; round <= 10; round++) {
    await expect(set("k", BIG)).resolves.toBeDefined();
    while (heard.some((events) => events.length < round)) await nextTurn();
  }
});

it.each([
  ["state::set", { value: 1, ttl_ms: 1000 }],
  ["state::set", { value: 1, if_version: null }],
  ["state::get_entry", {}],
  ["state::scan", { key: undefined }],
  ["state::compare-and-set", { value: 1 }],
  ["state::transaction", { writes: [{ type: "set", ...KEY, value: 1 }] }],
])("refuses %s with %j, naming the adapter", async (functionId, fields) => {
  const { engine } = await watched();
  const payload = functionId === "state::transaction" ? fields : { ...KEY, ...fields };
  await expect(engine.call(functionId, payload)).rejects.toMatchObject({
    code: "UNSUPPORTED",
    message: expect.stringContaining('"plain"'),
  });
  expect(await engine.call("state::get", KEY)).toBeUndefined();
});
