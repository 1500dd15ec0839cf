import { type Inbox, inboxKey } from "./jobs.ts";

/** A value for each inbox, for a store that keeps its inboxes in memory. */
export class InboxMap<Value> {
  readonly #byKey = new Map<string, [Inbox, Value]>();
  readonly #byTopic = new Map<string, Map<string, Inbox>>();

  get(address: Inbox): Value | undefined {
    return this.#byKey.get(inboxKey(address))?.[1];
  }

  /** As `Tables.list`. */
  list(topic?: string): Inbox[] {
    if (topic === undefined) return Array.from(this.#byKey.values(), ([address]) => ({ ...address }));
    return [...(this.#byTopic.get(topic)?.values() ?? [])];
  }

  set(address: Inbox, value: Value): void {
    this.#byKey.set(inboxKey(address), [address, value]);
    if (!("topic" in address)) return;
    const siblings = this.#byTopic.get(address.topic) ?? new Map<string, Inbox>();
    this.#byTopic.set(address.topic, siblings.set(address.subscription, address));
  }

  delete(address: Inbox): void {
    this.#byKey.delete(inboxKey(address));
    if (!("topic" in address)) return;
    const siblings = this.#byTopic.get(address.topic);
    if (siblings?.delete(address.subscription) && siblings.size === 0) this.#byTopic.delete(address.topic);
  }
}
