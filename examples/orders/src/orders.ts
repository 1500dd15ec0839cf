import { type Client, defineWorkflow, NoRetryError, type Transaction } from "@iii-ts/sdk";
import { z } from "zod";
import { Order, type Services } from "./services.ts";

const APPROVAL_ABOVE_CENTS = 100_000;

export const fulfil = defineWorkflow("orders::fulfil", {
  input: Order,
  result: z.object({ tracking: z.string() }),
  signals: { approval: z.object({ granted: z.boolean() }) },
});

export const stockOf = (iii: Client) => iii.scope("stock", z.int().min(0));

/** Safe to repeat. A customer's orders take turns. */
export const place = (iii: Client, order: Order) => iii.start(fulfil, order, { id: order.id, key: order.customer });

export function serveOrders(iii: Client, { payments, carrier }: Services): void {
  const stock = stockOf(iii);

  async function addStock(tx: Transaction, item: string, quantity: number): Promise<void> {
    const left = ((await tx.get(stock, item)) ?? 0) + quantity;
    if (left < 0) throw new NoRetryError(`Out of stock: ${item}`);
    tx.set(stock, item, left);
  }

  iii.handle(fulfil, async (order, run) => {
    await run.transaction("reserve", (tx) => addStock(tx, order.item, -order.quantity), {
      undo: (tx) => addStock(tx, order.item, order.quantity),
    });
    // The undo is in place before money moves, so it also covers a charge whose answer never arrives.
    const payment = await run.step("open payment", ({ key }) => payments.open(order, key), {
      undo: (opened) => payments.cancel(opened),
    });
    const isPaid = await run.step("charge", () => payments.charge(payment), { max_retries: 5, timeout_ms: "30s" });
    if (!isPaid) throw new NoRetryError("The card was declined");

    if (order.cents > APPROVAL_ABOVE_CENTS) {
      const approval = await run.waitFor("approval", { timeout: "3d" });
      if (!approval?.granted) throw new NoRetryError(approval ? "Refused" : "Not approved in time");
    }

    const tracking = await run.step("book parcel", ({ key }) => carrier.book(order, key), {
      undo: (booked) => carrier.cancel(booked),
    });
    await run.step("ship", () => carrier.ship(tracking), { max_retries: 10, timeout_ms: "30s" });
    return { tracking };
  });
}
