import { setTimeout as sleep } from "node:timers/promises";
import "@iii-ts/cron-worker";
import { registerAdapter, settings, z } from "@iii-ts/core";
import { describe, expect, test } from "vitest";
import { buildEngine, engineWith, recorded } from "../../../../test-support/embedded-engine.ts";
import "../../../../test-support/limited-adapters.ts";
import { shardIndexOf, tagOf } from "./tags.ts";

const range = (count) => Array.from({ length: count }, (_, index) => index);
const SCOPES = range(12).map((n) => `tenant-${n}`);
const sharded = (more) =>
  engineWith({ "iii-state": { adapter: "memory", shards: 4 }, "iii-queue": { adapter: "memory" }, ...more });
const set = (engine, scope, value = 1, key = "k") => engine.call("state::set", { scope, key, value });
const setAll = (engine) => Promise.all(SCOPES.map((scope) => set(engine, scope)));
const bind = (engine, function_id, config) => engine.registerTrigger({ type: "state", function_id, config });
const add = (scope) => ({ type: "update", scope, key: "n", ops: [{ type: "increment", path: "", by: 1 }] });
const transact = (engine, scopes, more) => engine.call("state::transaction", { writes: scopes.map(add), ...more });
const sameShardAs = (scope) =>
  SCOPES.find((other) => other !== scope && shardIndexOf(other, 4) === shardIndexOf(scope, 4));

test("tags are read as Redis reads them, and keep their shards for good", () => {
  expect(["a", "{a}:b", "x{a}{b}", "{}{a}", "{{a}}", "a{b", "}{a}"].map(tagOf)).toEqual([
    "a",
    "a",
    "a",
    "{}{a}",
    "{a",
    "a{b",
    "a",
  ]);
  expect(["users", "orders", "ü"].map((tag) => shardIndexOf(tag, 64))).toEqual([41, 46, 21]);
});

test.each([2, 3, 12, 16])("numbered scopes fall on %i shards in fair shares", (count) => {
  const shares = range(count).fill(0);
  for (const n of range(1000 * count)) shares[shardIndexOf(`tenant-${n}`, count)]++;
  for (const share of shares) expect(Math.abs(share - 1000)).toBeLessThan(120);
});

test("each scope is in one shard, and all are listed together", async () => {
  const engine = await sharded();
  await setAll(engine);
  const states = engine.backends.filter(({ kind }) => kind === "state");
  const held = await Promise.all(states.map(({ adapter }) => adapter.listGroups()));
  expect(held.map((scopes) => scopes.length > 0)).toEqual([true, true, true, true]);
  expect(held.flat().sort()).toEqual(SCOPES.toSorted());
  expect(await engine.call("state::list_groups")).toEqual({ groups: SCOPES.toSorted() });
});

test("an adapter that cannot be split is refused, and a wrapper that can passes its shard on", async () => {
  const onShards = (adapter) => ({ "iii-state": { adapter, shards: 2 } });
  const around = (inner) => onShards({ name: "shard-wrapper", config: { inner } });
  registerAdapter({
    kind: "state",
    name: "shard-wrapper",
    shardable: true,
    schema: settings({ inner: z.string() }),
    create: (engine, { inner }) => engine.openAdapter("state", inner),
  });
  const places = [];
  registerAdapter({
    kind: "state",
    name: "shard-recorder",
    shardable: true,
    create: (engine, _config, shard) => places.push(shard) && engine.openAdapter("state", "memory"),
  });
  for (const config of [onShards("limited"), around("limited")])
    await expect(buildEngine(config)).rejects.toThrow('"limited" cannot be split into shards');
  await engineWith(around("shard-recorder"));
  expect(places).toEqual(range(2).map((index) => ({ index, count: 2 })));
});

describe("a transaction", () => {
  test("is refused across tags, even when they share a shard", async () => {
    const engine = await sharded();
    const refusal = { code: "CROSS_SHARD", message: expect.stringContaining("same tag in braces") };
    const neighbour = sameShardAs(SCOPES[0]);
    await expect(transact(engine, [SCOPES[0], neighbour])).rejects.toMatchObject(refusal);
    const checks = [{ scope: neighbour, key: "k", version: null }];
    await expect(transact(engine, [SCOPES[0]], { checks })).rejects.toMatchObject(refusal);
    expect(await engine.call("state::list_groups")).toEqual({ groups: [] });
    expect((await transact(engine, ["{a}:orders", "stock:{a}", "a"])).writes).toHaveLength(3);
  });

  test("has its idempotency key remembered for its tag alone", async () => {
    const engine = await sharded();
    const replays = async (...scopes) => (await transact(engine, scopes, { idempotency_key: "once" })).replayed;
    for (const isReplay of [false, true]) for (const scope of SCOPES) expect(await replays(scope)).toBe(isReplay);
    expect(await replays(`{${SCOPES[0]}}:other`)).toBe(true);
  });

  test("with no scope has a key that transactions with scopes do not share", async () => {
    const engine = await sharded();
    const replays = async (...scopes) => (await transact(engine, scopes, { idempotency_key: "once" })).replayed;
    expect([await replays(), await replays()]).toEqual([false, true]);
    for (const scope of SCOPES) expect(await replays(scope)).toBe(false);
  });

  test("hands over its jobs from any shard, in the order of the replies", async () => {
    const queue_configs = { line: { type: "fifo", message_group_field: "group" } };
    const engine = await sharded({ "iii-queue": { adapter: "memory", queue_configs } });
    const jobs = recorded(engine, "work");
    for (const scope of SCOPES)
      await transact(engine, [scope], { enqueue: [{ queue: "line", function_id: "work", data: { group: 1, scope } }] });
    await expect.poll(() => jobs.map(({ scope }) => scope)).toEqual(SCOPES);
  });
});

describe("a trigger with no scope", () => {
  test("gets each change once, and keeps to its concurrency", async () => {
    const engine = await sharded();
    let [running, most] = [0, 0];
    const events = recorded(engine, "audit", async () => {
      most = Math.max(most, ++running);
      await sleep(5);
      running--;
    });
    await bind(engine, "audit", { queue_config: { concurrency: 2 } });
    await setAll(engine);
    await expect.poll(() => events.map(({ scope }) => scope).sort()).toEqual(SCOPES.toSorted());
    expect(most).toBe(2);
  });

  test("cannot be fifo, which one with a scope can", async () => {
    const engine = await sharded();
    const queue_config = { type: "fifo" };
    await expect(bind(engine, "audit", { queue_config })).rejects.toThrow("A fifo trigger needs a scope");
    await bind(engine, "audit", { scope: "users", queue_config });
  });

  test("has one backlog for operators to count, page, pause and command", async () => {
    const engine = await sharded();
    const queue = "state:audit";
    const operate = (verb, more) => engine.call(`iii::queue::${verb}`, { queue, ...more });
    const rows = async () =>
      (await engine.call("engine::queue::overview")).inboxes.filter(({ name }) => name === queue);
    async function listed(status) {
      const jobs = [];
      for (let page = {}; !page.jobs || page.cursor; jobs.push(...page.jobs))
        page = await operate("list_jobs", { status, limit: 5, cursor: page.cursor });
      return jobs;
    }
    let isBroken = true;
    const events = recorded(engine, "audit", () => isBroken && Promise.reject(new Error("It broke.")));
    const trigger = await bind(engine, "audit", { queue_config: { max_retries: 1 } });
    for (const [index, scope] of SCOPES.entries()) {
      await set(engine, scope);
      await expect.poll(rows, { interval: 2 }).toMatchObject([{ dead: index + 1 }]);
      const diedBy = Date.now();
      await expect.poll(Date.now, { interval: 1 }).toBeGreaterThan(diedBy);
    }
    const dead = await listed("dead");
    expect(dead.map(({ data }) => data.scope)).toEqual(SCOPES.toReversed());
    for (const { message_id } of dead)
      expect(await operate("get_job", { message_id })).toMatchObject({ status: "dead" });

    await operate("pause");
    expect(await operate("redrive")).toMatchObject({ redriven: 12 });
    expect(await rows()).toMatchObject([{ waiting: 12, dead: 0, paused: true }]);
    const waiting = await listed("waiting");
    expect(new Set(waiting.map(({ message_id }) => message_id))).toEqual(
      new Set(dead.map(({ message_id }) => message_id)),
    );
    expect(await operate("cancel_job", { message_id: waiting.at(-1).message_id })).toEqual({ cancelled: true });
    isBroken = false;
    await operate("resume");
    await expect.poll(() => events.length).toBe(12 + 11);

    const [{ binding_id }] = await rows();
    trigger.unregister();
    expect(await engine.call("iii::queue::remove_binding", { binding_id })).toEqual({ removed: true });
    expect(await rows()).toEqual([]);
  });
});

test("a schedule ticks, and a broadcast follows its scope", async () => {
  const engine = await sharded({ "iii-cron": {} });
  const [ticks, changes] = [recorded(engine, "tick"), recorded(engine, "watch")];
  await engine.registerTrigger({ type: "cron", function_id: "tick", config: { expression: "* * * * * *" } });
  await bind(engine, "watch", { scope: SCOPES[5], delivery: "broadcast" });
  await setAll(engine);
  await expect.poll(() => ticks.length, { timeout: 10_000 }).toBeGreaterThan(0);
  expect(changes).toMatchObject([{ scope: SCOPES[5] }]);
});
