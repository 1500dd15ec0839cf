import "@iii-ts/adapter-postgres";
import "@iii-ts/adapter-redis";
import { deferred } from "@iii-ts/core/protocol";
import { describe, expect, onTestFinished, test } from "vitest";
import { member, redisAdapter, SOON, sharedRedis } from "../../../test-support/fleet.ts";
import { hasPostgres, startPostgres } from "../../../test-support/postgres.ts";
import { rawWorker } from "../../../test-support/raw-worker.ts";
import { hasRedis } from "../../../test-support/redis.ts";

const connected = async ({ call }) => (await call("engine::workers::list", { status: "connected" })).workers;

async function expectOneView(adapter) {
  const [a, b] = [await member(adapter), await member(adapter)];
  const gate = deferred();
  onTestFinished(() => gate.resolve());
  const [shop, replica] = [a.worker({ workerName: "shop" }), b.worker({ workerName: "till" })];
  const request_format = { maximum: 2n ** 63n + 1n };
  for (const { iii } of [shop, replica]) iii.registerFunction("cart::add", () => {}, { request_format });
  shop.record("cart::slow", () => gate.promise);
  shop.bind("state", "cart::add", { scope: "carts" });
  shop.call("cart::slow", {}).catch(() => {});
  a.engine.registerFunction("cart::embedded", () => {});

  await expect
    .poll(() => connected(b), SOON)
    .toMatchObject([
      { name: "shop", engine_id: a.engine.local.id, function_count: 2, trigger_count: 1, active_invocations: 1 },
      { name: "till", engine_id: b.engine.local.id, function_count: 1 },
    ]);
  await expect.poll(() => connected(a), SOON).toEqual(await connected(b));
  for (const id of ["engine::registered-triggers::list", "engine::triggers::list"]) {
    expect(await b.call(id)).toEqual(await a.call(id));
  }
  expect((await b.call("engine::functions::list", { prefix: "cart::" })).functions).toMatchObject([
    { function_id: "cart::add", worker_names: ["shop", "till"], worker_count: 2 },
    { function_id: "cart::slow", worker_name: "shop" },
  ]);
  expect(await a.call("engine::functions::info", { function_id: "cart::add" })).toMatchObject({
    request_schema: request_format,
  });
  expect(await b.call("engine::workers::info", { name: "shop" })).toMatchObject({
    registered_triggers: [{ config: { scope: "carts" } }],
  });
  await expect.poll(() => b.engines(), SOON).toEqual(await a.engines());
  return { a, b };
}

describe.skipIf(!hasRedis)("on Redis", () => {
  const redis = sharedRedis();

  test("every engine lists the same engines, workers, functions and triggers, also for iii-sdk 0.11", async () => {
    const { b } = await expectOneView(redisAdapter(redis));
    const { send, framesOf } = rawWorker(b.engine);
    const introduction = { data: { version: "0.11.6" }, action: { type: "void" } };
    send({ type: "invokefunction", function_id: "engine::workers::register", ...introduction });
    send({ type: "invokefunction", invocation_id: "1", function_id: "engine::triggers::list", data: {} });
    await expect
      .poll(() => framesOf("invocationresult")[0]?.result.triggers, SOON)
      .toEqual([
        { id: expect.any(String), trigger_type: "state", function_id: "cart::add", config: { scope: "carts" } },
      ]);
  });

  test("workers and functions of another engine are announced", async () => {
    const adapter = redisAdapter(redis);
    const [a, b] = [await member(adapter), await member(adapter)];
    const watcher = a.worker();
    const [workerEvents, functionEvents] = [watcher.record("onWorker"), watcher.record("onFunctions")];
    watcher.bind("engine::workers-available", "onWorker", {});
    watcher.bind("engine::functions-available", "onFunctions", {});
    const announced = () => functionEvents.at(-1)?.functions.map(({ function_id }) => function_id);
    await expect.poll(announced, SOON).toContain("onWorker");
    const visitor = b.worker({ workerName: "visitor" });
    visitor.record("fresh");
    await expect.poll(announced, SOON).toContain("fresh");
    const { id } = (await connected(a)).find(({ name }) => name === "visitor");
    await visitor.iii.shutdown();
    await expect.poll(announced, SOON).not.toContain("fresh");
    await expect
      .poll(() => workerEvents.filter(({ worker_id }) => worker_id === id).map(({ event }) => event), SOON)
      .toEqual(["worker_connected", "worker_metadata_updated", "worker_disconnected"]);
  });

  test("engines see each other on a Redis that is out of memory", async () => {
    const adapter = redisAdapter(redis);
    const [a, b] = [await member(adapter), await member(adapter)];
    await redis.cli("config", "set", "maxmemory", 1);
    onTestFinished(() => redis.cli("config", "set", "maxmemory", 0));
    await expect(a.call("state::set", { scope: "s", key: "k", value: 1 })).rejects.toThrow();
    a.worker({ workerName: "late" });
    await expect.poll(() => connected(b), SOON).toMatchObject([{ name: "late" }]);
  });
});

test.skipIf(!hasPostgres)("on PostgreSQL, every engine lists the same", async () => {
  const postgres = await startPostgres();
  onTestFinished(() => postgres.stop());
  await expectOneView({ name: "postgres", config: { postgres_url: postgres.url } });
});
