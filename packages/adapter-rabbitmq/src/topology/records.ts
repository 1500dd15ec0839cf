import type { Inbox, JsonText } from "@iii-ts/core";

// A record is written as the removal of a subscription that never existed, with the value inside its address.
// Engines that know of no records keep such an event whole in their snapshots, and would drop any other.
const TOPIC = "__iii__/records";

type Carrier = { topic: string; subscription: string; value?: JsonText };

export function isRecord(inbox: Inbox): inbox is Carrier {
  return "topic" in inbox && inbox.topic === TOPIC;
}

export function carrierOf(name: string, value: JsonText | undefined): Carrier {
  return { topic: TOPIC, subscription: name, value };
}

export function recordsAmong(removed: readonly Inbox[], prefix: string): Map<string, JsonText> {
  const carriers = removed.filter(isRecord).filter(({ subscription }) => subscription.startsWith(prefix));
  return new Map(carriers.flatMap(({ subscription, value }) => (value === undefined ? [] : [[subscription, value]])));
}
