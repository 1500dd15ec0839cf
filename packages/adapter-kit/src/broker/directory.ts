import { type Inbox, inboxKey, type Subscription } from "@iii-ts/core";
import { digest } from "@iii-ts/core/adapter";
import type { Broker } from "./broker.ts";
import { channelOf } from "./envelope.ts";

/** What engines know about a broker's inboxes, in its records: subscriptions, their consumers, and channels. */
export class Directory {
  readonly #broker: Broker;
  readonly #notedChannels = new Set<string>();
  /** This engine's own. */
  readonly #consumers = new Set<string>();

  constructor(broker: Broker) {
    this.#broker = broker;
  }

  subscriptionsOf(topic: string): Promise<Subscription[]> {
    return this.#values(`topic/${digest(topic)}/`);
  }

  /** The functions that a queue has had jobs for. */
  functionsOf(inbox: Inbox): Promise<string[]> {
    return this.#values(`channel/${digest(inboxKey(inbox))}/`);
  }

  /** Gives a channel, once consumers can find it. */
  async channelFor(inbox: Inbox, functionId: string | undefined): Promise<string> {
    const channel = channelOf(inbox, functionId);
    if (functionId === undefined || this.#notedChannels.has(channel)) return channel;
    await this.#broker.records.put(`channel/${digest(inboxKey(inbox))}/${channel}`, JSON.stringify(functionId));
    this.#notedChannels.add(channel);
    return channel;
  }

  /** Makes a subscription collect. Its consumer shows first, so that no other engine undoes that unnoticed. */
  async attach(inbox: Inbox, consumerId: string): Promise<void> {
    this.#consumers.add(consumersOf(inbox) + consumerId);
    await this.showConsumer(inbox, consumerId);
    if ("topic" in inbox) await this.#setCollecting(inbox, true);
  }

  /** Shows a subscription's consumer for the length of a lease. */
  async showConsumer(inbox: Inbox, consumerId: string): Promise<void> {
    const { records, leaseMs } = this.#broker;
    if ("topic" in inbox) await records.put(consumersOf(inbox) + consumerId, String(Date.now() + leaseMs));
  }

  async detach(inbox: Inbox, consumerId: string): Promise<void> {
    this.#consumers.delete(consumersOf(inbox) + consumerId);
    if ("topic" in inbox) await this.#broker.records.put(consumersOf(inbox) + consumerId, undefined);
  }

  async unsubscribe(subscription: Subscription): Promise<void> {
    if (await this.#isConsumedElsewhere(subscription)) return;
    await this.#setCollecting(subscription, false);
    // Another engine may have attached between the look and the write.
    if (await this.#isConsumedElsewhere(subscription)) await this.#setCollecting(subscription, true);
  }

  /** Also removes the consumers of engines that died. */
  async #isConsumedElsewhere(inbox: Inbox): Promise<boolean> {
    const { records } = this.#broker;
    const others = [...(await records.list(consumersOf(inbox)))].filter(([name]) => !this.#consumers.has(name));
    const expired = others.filter(([, until]) => Number(until) <= Date.now());
    await Promise.all(expired.map(([name]) => records.put(name, undefined)));
    return others.length > expired.length;
  }

  #setCollecting({ topic, subscription }: Subscription, isCollecting: boolean): Promise<void> {
    const value = isCollecting ? JSON.stringify({ topic, subscription }) : undefined;
    return this.#broker.records.put(`topic/${digest(topic)}/${digest(subscription)}`, value);
  }

  async #values<T>(prefix: string): Promise<T[]> {
    return [...(await this.#broker.records.list(prefix)).values()].map((text) => JSON.parse(text));
  }
}

function consumersOf(inbox: Inbox): string {
  return `consumer/${digest(inboxKey(inbox))}/`;
}
