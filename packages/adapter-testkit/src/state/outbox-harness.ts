import type { QueueAdapter, StateAdapter } from "@iii-ts/core";
import { Inapplicable } from "../case.ts";
import type { Harness } from "../harness.ts";

/** Presents a state adapter's outbox as a queue adapter, which is destroyed through its owner. */
export function outboxHarness(harness: Harness<StateAdapter>): Harness<QueueAdapter> {
  return {
    patienceMs: harness.patienceMs,
    disconnect: harness.disconnect?.bind(harness),
    async open(context) {
      const state = await harness.open(context);
      const outbox = state.transactional?.outbox;
      if (!outbox) {
        await state.destroy();
        throw new Inapplicable("the adapter has no transactional part");
      }
      const { guarantees, honours, limits, deadLetters, inspect, control, records } = outbox;
      return {
        ...{ guarantees, honours, limits, deadLetters, inspect, control, records },
        enqueue: (jobs) => outbox.enqueue(jobs),
        subscribe: (inbox, deliver, options) => outbox.subscribe(inbox, deliver, options),
        unsubscribe: (subscription) => outbox.unsubscribe(subscription),
        destroy: () => state.destroy(),
      };
    },
  };
}
