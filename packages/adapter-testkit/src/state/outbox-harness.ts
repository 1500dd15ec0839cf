import type { QueueAdapter, StateAdapter } from "@iii-ts/core";
import type { Harness } from "../harness.ts";
import { storeOf } from "./steps.ts";

/** Presents a state adapter's outbox as a queue adapter, which is destroyed through its owner. */
export function outboxHarness(harness: Harness<StateAdapter>): Harness<QueueAdapter> {
  return {
    patienceMs: harness.patienceMs,
    address: harness.address?.bind(harness),
    disconnect: harness.disconnect?.bind(harness),
    async open(context) {
      const state = await harness.open(context);
      const { outbox } = storeOf(state);
      const { guarantees, honours, graceMs, limits, deadLetters, inspect, control, records, transfer } = outbox;
      return {
        ...{ guarantees, honours, graceMs, limits, deadLetters, inspect, control, records, transfer },
        enqueue: (jobs) => outbox.enqueue(jobs),
        subscribe: (inbox, deliver, options) => outbox.subscribe(inbox, deliver, options),
        unsubscribe: (subscription) => outbox.unsubscribe(subscription),
        destroy: () => state.destroy(),
      };
    },
  };
}
