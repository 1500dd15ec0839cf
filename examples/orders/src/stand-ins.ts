import type { Order, Services } from "./services.ts";

const CARD_LIMIT_CENTS = 1_000_000;

interface Booking {
  order: Order;
  status: "open" | "completed" | "cancelled";
}

/** One company's records, by id. */
class Book {
  readonly #bookings = new Map<string, Booking>();

  /** The ids of the orders that have gone through and were not taken back, oldest first. */
  get completed(): string[] {
    return [...this.#bookings.values()].filter(({ status }) => status === "completed").map(({ order }) => order.id);
  }

  open(order: Order, key: string): string {
    if (!this.#bookings.has(key)) this.#bookings.set(key, { order, status: "open" });
    return key;
  }

  complete(id: string, accepts: (order: Order) => boolean = () => true): boolean {
    const booking = this.#bookings.get(id);
    if (booking?.status === "open" && accepts(booking.order)) booking.status = "completed";
    return booking?.status === "completed";
  }

  cancel(id: string): void {
    const booking = this.#bookings.get(id);
    if (booking) booking.status = "cancelled";
  }
}

/** The services in memory, for the demo and the tests. */
export function standIns(): Services & { charges: Book; parcels: Book } {
  const [charges, parcels] = [new Book(), new Book()];
  return {
    charges,
    parcels,
    payments: {
      open: async (order, key) => charges.open(order, key),
      charge: async (payment) => charges.complete(payment, ({ cents }) => cents <= CARD_LIMIT_CENTS),
      cancel: async (payment) => charges.cancel(payment),
    },
    carrier: {
      book: async (order, key) => parcels.open(order, key),
      ship: async (tracking) => void parcels.complete(tracking),
      cancel: async (tracking) => parcels.cancel(tracking),
    },
  };
}
