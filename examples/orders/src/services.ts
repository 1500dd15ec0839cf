import { z } from "zod";

export const Order = z.object({
  id: z.string(),
  customer: z.string(),
  item: z.string(),
  quantity: z.int().positive(),
  cents: z.int().positive(),
});
export type Order = z.infer<typeof Order>;

/** Other companies' APIs. A call that is repeated, with the same `key` if it takes one, has its effect once. */
export interface Services {
  payments: {
    /** Gives the id of a payment that is not charged yet. */
    open(order: Order, key: string): Promise<string>;
    /** Tells whether the card was accepted. */
    charge(payment: string): Promise<boolean>;
    /** Refunds the payment if it was charged, and refuses any later charge. */
    cancel(payment: string): Promise<void>;
  };
  carrier: {
    /** Gives a tracking number. */
    book(order: Order, key: string): Promise<string>;
    ship(tracking: string): Promise<void>;
    /** Recalls the parcel if it has left. */
    cancel(tracking: string): Promise<void>;
  };
}
