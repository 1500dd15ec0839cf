import type { Exchange, Exchanged } from "@iii-ts/queue-rules";
import type { Guarantees } from "../../storage/guarantees.ts";
import type { DeadLetters, Inbox, Inspect, JobControl, QueueAdapter, QueueFeature } from "../adapter.ts";

export type { Claim, Exchange, Exchanged, Settlement, StoreSignals } from "@iii-ts/queue-rules";

/** A backend that claims and settles rows. `JobPump` makes a complete queue adapter of it. */
export interface JobStore {
  readonly guarantees: Guarantees;
  /** The features that it has, among those that a store may go without, such as `debounce`. */
  readonly alsoHonours?: readonly QueueFeature[];
  /**
   * For a shared store: how often each consumer makes an exchange that renews its leases, even when idle.
   * The store takes a lease or a consumer that missed several as vanished, and counts an interruption for the job.
   */
  readonly heartbeatMs?: number;
  /**
   * Declares that `exchange` honours `takeUp`, and that a lease outlasts its engine by more than this. With a
   * heartbeat, half the lease is safe.
   */
  readonly graceMs?: number;
  /** Lets a store that commits once per turn run the pump's exchanges inside that commit. Default: `setImmediate`. */
  schedule?(exchange: () => void, consumerId: string): void;
  enqueue: QueueAdapter["enqueue"];
  /** Creates the inbox if need be, makes it collect, and counts the consumer. */
  attach(inbox: Inbox, consumerId: string, serial: boolean): Promise<void>;
  /** With `leavesJobs`, the leases that the consumer has not settled go on until they end or are taken up. */
  detach(inbox: Inbox, consumerId: string, leavesJobs?: boolean): Promise<void>;
  /** In one durable step: settles, renews, takes up, readies the jobs that are due, drops expired results, then claims. */
  exchange(inbox: Inbox, request: Exchange): Promise<Exchanged>;
  unsubscribe: QueueAdapter["unsubscribe"];
  destroy(): Promise<void>;
  readonly deadLetters: DeadLetters;
  readonly inspect: Inspect;
  readonly control: Omit<JobControl, "watch">;
  readonly records?: QueueAdapter["records"];
  readonly transfer?: QueueAdapter["transfer"];
}
