import { expect, test } from "vitest";
import { rawWorker } from "../../../../test-support/raw-worker.ts";
import { testEngine } from "../../../../test-support/test-engine.ts";

async function withShop() {
  const t = await testEngine();
  const shop = t.worker({ workerName: "shop" });
  shop.iii.registerFunction("cart::add", () => {}, { description: "Adds an item", request_format: { type: "object" } });
  shop.iii.registerFunction("cart::hidden", () => {}, { metadata: { internal: true } });
  shop.bind("state", "cart::add", { scope: "carts" });
  await t.settle();
  return t;
}

test("lists are filtered, and hide what is internal", async () => {
  const { call } = await withShop();
  const ids = async (filters) =>
    (await call("engine::functions::list", filters)).functions.map(({ function_id }) => function_id);
  expect(await ids({ worker: "shop" })).toEqual(["cart::add"]);
  expect(await ids({ prefix: "cart::", include_internal: true })).toEqual(["cart::add", "cart::hidden"]);
  expect(await ids({ search: "AN ITEM" })).toEqual(["cart::add"]);
  expect((await ids({ prefix: "engine::" })).every((id) => id.startsWith("engine::queue::"))).toBe(true);
  expect((await call("engine::triggers::list")).triggers.map(({ id }) => id)).toEqual([
    "state",
    "durable:subscriber",
    "dead-letter",
    "cron",
    "workflow",
  ]);
  expect((await call("engine::workers::list", { search: "shop" })).workers).toMatchObject([
    { name: "shop", status: "connected", function_count: 2 },
  ]);
});

test("the info functions describe one thing each", async () => {
  const { call } = await withShop();
  const described = await call("engine::functions::info", { function_id: "cart::add" });
  expect(described).toMatchObject({
    worker_name: "shop",
    request_schema: { type: "object" },
    registered_triggers: [{ trigger_type: "state" }],
  });
  expect(await call("engine::registered-triggers::info", { id: described.registered_triggers[0].id })).toMatchObject({
    function: described,
    trigger: { id: "state", instance_count: 1 },
  });
  expect(await call("engine::workers::info", { name: "shop" })).toMatchObject({
    registered_triggers: [{ config_summary: '{"scope":"carts"}' }],
  });
  await expect(call("engine::triggers::info", { id: "nope" })).rejects.toMatchObject({ code: "NOT_FOUND" });
});

test("iii-sdk 0.11 gets bindings from triggers::list, even if it asks before introducing itself", async () => {
  const { engine, settle } = await withShop();
  const { send, framesOf } = rawWorker(engine);
  send({ type: "invokefunction", invocation_id: "1", function_id: "engine::triggers::list", data: {} });
  send({
    type: "invokefunction",
    function_id: "engine::workers::register",
    data: { version: "0.11.6", isolation: null },
    action: { type: "void" },
  });
  await settle();
  expect(framesOf("invocationresult")[0].result.triggers).toEqual([
    { id: expect.any(String), trigger_type: "state", function_id: "cart::add", config: { scope: "carts" } },
  ]);
});

test("workers and functions are announced, also to a trigger made by a call", async () => {
  const { record, bind, call, worker, crash, settle } = await testEngine();
  const [workerEvents, functionEvents] = [record("onWorker"), record("onFunctions")];
  bind("engine::functions-available", "onFunctions", {});
  const { id } = await call("engine::register_trigger", {
    trigger_type: "engine::workers-available",
    function_id: "onWorker",
    config: {},
  });
  const visitor = worker();
  visitor.record("fresh");
  await expect
    .poll(() => functionEvents.at(-1)?.functions)
    .toContainEqual(expect.objectContaining({ function_id: "fresh" }));
  crash(visitor.iii);
  await settle();
  expect(workerEvents.map(({ event }) => event)).toEqual([
    "worker_connected",
    "worker_metadata_updated",
    "worker_disconnected",
  ]);
  expect([await call("engine::unregister_trigger", { id }), await call("engine::unregister_trigger", { id })]).toEqual([
    { removed: true },
    { removed: false },
  ]);
});

test("workers that share a name are told apart by id", async () => {
  const { worker, call, settle } = await testEngine();
  for (const id of ["first", "second"]) worker({ workerName: "twin" }).record(id);
  await settle();
  const { workers } = await call("engine::workers::list", { worker: "twin" });
  expect(await Promise.all(workers.map(({ id }) => call("engine::workers::info", { id })))).toMatchObject([
    { functions: [{ function_id: "first" }] },
    { functions: [{ function_id: "second" }] },
  ]);
});
