import type { Guarantees, Records } from "@iii-ts/core";

export interface BrokerMessage {
  /** Names one of the broker's queues, which exists from its first use. It is 32 hexadecimal digits. */
  channel: string;
  /** The same only when a publish is repeated, so a broker that can should skip an id that it has seen lately. */
  id: string;
  text: string;
}

export interface PulledMessage {
  text: string;
  /** How often the broker has handed it out, this time included. */
  deliveries: number;
  /** Deletes it for good. It is called again after a failure. */
  acknowledge(): Promise<unknown>;
  /** Starts its lease afresh. */
  extend(): Promise<unknown>;
}

/** Durable queues of text. A method that fails may throw anything, or hang: `deriveQueueAdapter` sees to both. */
export interface Broker {
  readonly guarantees: Guarantees;
  /** A pulled message is hidden for this long. Unless acknowledged it then comes back, with no limit on how often. */
  readonly leaseMs: number;
  /** The largest `text` that the broker takes, in bytes. The engine sets this much memory aside for each pull. */
  readonly messageBytes: number;
  /** Appends them in this order, and resolves once they are as durable as `guarantees` says. */
  publish(messages: readonly BrokerMessage[]): Promise<unknown>;
  /** Leases the oldest message that is not hidden. With none it gives `undefined` at once. */
  pull(channel: string): Promise<PulledMessage | undefined>;
  /** Where engines note their subscriptions. Here, `list` has to show every `put` that has resolved, on any engine. */
  readonly records: Records;
  /** Closes the connection. Deletes nothing. */
  destroy(): Promise<void>;
}
