import { notApplied, outcomeUnknown } from "@iii-ts/core";
import { isEngineError, messageOf } from "@iii-ts/core/protocol";
import pTimeout from "p-timeout";
import type { Broker } from "./broker.ts";

const DEADLINE_MS = 5000;

async function bounded<T>(failure: typeof notApplied, call: () => Promise<T>): Promise<T> {
  try {
    return await pTimeout(call(), { milliseconds: DEADLINE_MS, message: `no answer in ${DEADLINE_MS} ms` });
  } catch (error) {
    throw isEngineError(error) ? error : failure(`A call to the broker failed: ${messageOf(error)}`, error);
  }
}

/** Makes every call end within a deadline. A read that fails has applied nothing, while a write may have. */
export function withDeadlines(broker: Broker): Broker {
  const { guarantees, leaseMs, messageBytes, records } = broker;
  return {
    ...{ guarantees, leaseMs, messageBytes },
    publish: (messages) => bounded(outcomeUnknown, () => broker.publish(messages)),
    async pull(channel) {
      const message = await bounded(notApplied, () => broker.pull(channel));
      return (
        message && {
          text: message.text,
          deliveries: message.deliveries,
          acknowledge: () => bounded(outcomeUnknown, () => message.acknowledge()),
          extend: () => bounded(outcomeUnknown, () => message.extend()),
        }
      );
    },
    records: {
      list: (prefix) => bounded(notApplied, () => records.list(prefix)),
      put: (name, value) => bounded(outcomeUnknown, () => records.put(name, value)),
    },
    destroy: () => broker.destroy(),
  };
}
