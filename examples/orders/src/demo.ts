import { registerWorker } from "@iii-ts/sdk";
import { place, serveOrders, stockOf } from "./orders.ts";
import { standIns } from "./stand-ins.ts";

const iii = registerWorker();
const services = standIns();
serveOrders(iii, services);

const stock = stockOf(iii);
await stock.set("piano", 2);

const piano = { customer: "ada", item: "piano", quantity: 1, cents: 400_000 };
for (const [id, granted] of Object.entries({ first: true, second: false })) {
  const run = await place(iii, { id, ...piano });
  await run.signal("approval", { granted });
  await run.result().then(
    () => console.log(`The ${id} order is shipped`),
    ({ message }) => console.log(`The ${id} order has failed: ${message}`),
  );
  for (const { kind, name } of await run.history()) {
    if (["transaction", "step", "signal", "undo"].includes(kind)) console.log(`  ${kind}: ${name}`);
  }
}

console.log(`Charged: ${services.charges.completed}. Pianos left: ${await stock.get("piano")}`);
await iii.shutdown();
