import type { Inbox, JsonText, Records } from "@iii-ts/core";
import type { Backend } from "../backend.ts";

// A record is written as the removal of a subscription that never existed, with the value inside its address.
// Engines that know of no records keep such an entry whole in their snapshots, and would drop any other.
const TOPIC = "__iii__/records";

type Carrier = { topic: string; subscription: string; value?: JsonText };

export function isRecord(inbox: Inbox): inbox is Carrier {
  return "topic" in inbox && inbox.topic === TOPIC;
}

export function recordsOf(backend: Backend): Records {
  const { catalog } = backend;
  return {
    async list(prefix) {
      const records = new Map<string, JsonText>();
      for (const { subscription: name, value } of catalog.removedInboxes().filter(isRecord)) {
        if (value !== undefined && name.startsWith(prefix)) records.set(name, value);
      }
      return records;
    },
    put(name, value) {
      const inbox: Carrier = { topic: TOPIC, subscription: name, value };
      return backend.change("store a record", () => catalog.record({ inbox, removedAt: 0 }));
    },
  };
}
