import { setTimeout as sleep } from "node:timers/promises";
import { registerWorker, TriggerAction } from "iii-sdk";

const iii = registerWorker(process.env.III_URL ?? "ws://localhost:49134");
const call = (function_id, payload, action) => iii.trigger({ function_id, payload, action });

function on(type, config, id, handler) {
  iii.registerFunction(id, handler);
  iii.registerTrigger({ type, function_id: id, config });
}

on("subscribe", { topic: "bell" }, "bell::ring", async ({ id }) => console.log(`Ding: ${id} is ready`));

on("http", { api_path: "/orders/:id", http_method: "PUT" }, "orders::place", async ({ path_params, body }) => {
  const order = { id: path_params.id, dish: body.dish, status: "placed" };
  await call("state::set", { scope: "orders", key: order.id, value: order });
  await call("orders::cook", order, TriggerAction.Enqueue({ queue: "kitchen" }));
  return { status_code: 201, body: order };
});

on("http", { api_path: "/orders/:id", http_method: "GET" }, "orders::get", async ({ path_params }) => {
  const order = await call("state::get", { scope: "orders", key: path_params.id });
  return order ? { body: order } : { status_code: 404, body: { error: "No such order" } };
});

on("state", { scope: "orders" }, "board::show", async ({ key, new_value }) => {
  await call("stream::set", { stream_name: "board", group_id: "counter", item_id: key, data: new_value });
});

on("durable:subscriber", { topic: "order.ready" }, "guests::notify", async ({ id }) => {
  await call("publish", { topic: "bell", data: { id } });
});

iii.registerFunction("orders::cook", async (order) => {
  console.log(`Cooking ${order.id}`);
  await sleep(200);
  await call("state::update", {
    scope: "orders",
    key: order.id,
    ops: [{ type: "set", path: "status", value: "ready" }],
  });
  await call("iii::durable::publish", { topic: "order.ready", data: order });
  console.log(`Cooked ${order.id}`);
});

on("cron", { expression: "* * * * * *" }, "orders::count", async () => {
  const orders = await call("state::list", { scope: "orders" });
  await call("state::set", { scope: "stats", key: "orders", value: orders.length });
});

on("http", { api_path: "/stats", http_method: "GET" }, "stats::get", async () => ({
  body: { orders: await call("state::get", { scope: "stats", key: "orders" }) },
}));
