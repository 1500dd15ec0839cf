import { startTestEngine } from "@iii-ts/testing";
import { expect, onTestFinished, test, vi } from "vitest";
import { place, serveOrders, stockOf } from "./orders.ts";
import { standIns } from "./stand-ins.ts";

const SMALL = { id: "small", customer: "ada", item: "piano", quantity: 1, cents: 5000 };
const LARGE = { ...SMALL, id: "large", quantity: 2, cents: 400_000 };
const UNTOUCHED = { stock: 5, charged: [], shipped: [] };

async function openShop() {
  const engine = await startTestEngine({ replayEveryStep: true });
  onTestFinished(engine.stop);
  const services = standIns();
  const worker = engine.connect();
  serveOrders(worker, services);
  await stockOf(engine.iii).set("piano", 5);
  async function books() {
    await engine.settle();
    const stock = await stockOf(engine.iii).get("piano");
    return { stock, charged: services.charges.completed, shipped: services.parcels.completed };
  }
  return { ...engine, services, worker, books };
}

/** From now on the call has its effect, and never answers. */
function loseAnswers(service, method) {
  const original = service[method];
  return vi.spyOn(service, method).mockImplementation((id) => original(id).then(() => new Promise(() => {})));
}

test("an order that is placed twice is reserved, charged and shipped once", async () => {
  const { iii, books } = await openShop();
  const [run, again] = [await place(iii, SMALL), await place(iii, SMALL)];
  expect(await again.result()).toEqual(await run.result());
  expect(await books()).toEqual({ stock: 4, charged: ["small"], shipped: ["small"] });
});

test("a large order waits for its approval, and another worker finishes it", async () => {
  const { iii, clock, crash, connect, services, worker, books } = await openShop();
  const run = await place(iii, LARGE);
  await clock.advance("71h");
  expect(await books()).toEqual({ stock: 3, charged: ["large"], shipped: [] });
  crash(worker);
  await run.signal("approval", { granted: true });
  serveOrders(connect(), services);
  await run.result();
  expect(await books()).toEqual({ stock: 3, charged: ["large"], shipped: ["large"] });
});

test("an order that nobody approves in three days is undone", async () => {
  const { iii, clock, books } = await openShop();
  const run = await place(iii, LARGE);
  await clock.advance("3d");
  await expect(run.result()).rejects.toThrow("Not approved in time");
  expect(await books()).toEqual(UNTOUCHED);
});

test.for([
  ["Out of stock", { quantity: 6 }],
  ["The card was declined", { cents: 2_000_000 }],
])("%s: nothing is left behind", async ([message, change]) => {
  const { iii, books } = await openShop();
  const run = await place(iii, { ...SMALL, ...change });
  await expect(run.result()).rejects.toThrow(message);
  expect(await books()).toEqual(UNTOUCHED);
});

test("an order is undone once the carrier has failed ten times", async () => {
  const { iii, clock, services, books } = await openShop();
  const ship = vi.spyOn(services.carrier, "ship").mockRejectedValue(new Error("503"));
  const run = await place(iii, SMALL);
  await clock.advance("1h");
  await expect(run.result()).rejects.toThrow("503");
  expect(ship).toHaveBeenCalledTimes(10);
  expect(await books()).toEqual(UNTOUCHED);
});

test("a charge that went through and never answered is refunded when the order is cancelled", async () => {
  const { iii, services, books } = await openShop();
  loseAnswers(services.payments, "charge");
  const run = await place(iii, SMALL);
  await expect.poll(() => services.charges.completed).toEqual(["small"]);
  await run.cancel();
  await expect(run.result()).rejects.toMatchObject({ code: "RUN_CANCELLED" });
  expect(await books()).toEqual(UNTOUCHED);
});

test("a customer's orders take turns, and hold up nobody else's", async () => {
  const { iii, books } = await openShop();
  const large = await place(iii, LARGE);
  await place(iii, SMALL);
  await place(iii, { ...SMALL, id: "other", customer: "grace" });
  expect(await books()).toMatchObject({ shipped: ["other"] });
  await large.signal("approval", { granted: true });
  expect(await books()).toMatchObject({ stock: 1, shipped: ["other", "large", "small"] });
});
