import type { Guarantees } from "../../guarantees.ts";
import type {
  DeadLetters,
  Demand,
  Inbox,
  Inspect,
  Job,
  JobControl,
  Outcome,
  QueueAdapter,
  RateLimit,
} from "../adapter.ts";

export interface Claim {
  job: Job;
  /** Names this run of this job. Never issued twice, and opaque to the pump. */
  lease: string;
}

export interface Settlement {
  lease: string;
  outcome: Outcome;
}

export interface Exchange {
  consumerId: string;
  /** One whose lease is no longer held changes nothing, so sending it twice is safe. */
  settle: readonly Settlement[];
  /** Leases to extend. */
  renew: readonly string[];
  /** The most to claim. */
  demand: Demand;
  /** A hard bound on the length of the claimed bodies. A store that ignores it can overrun the engine's budget. */
  maxBytes?: number;
  rateLimit?: RateLimit;
}

export interface Exchanged {
  claims: Claim[];
  /** Those of `renew` that are no longer held. */
  lost: string[];
  /** When time alone will next matter here: a delay, a rate limit, a kept result or another engine's lease ends. */
  dueInMs?: number;
  /** The length of the body at which the claim stopped, because it would have passed `maxBytes`. */
  nextBytes?: number;
}

/** How a store tells the pump to look again. A signal too many is harmless, and one may precede its commit. */
export interface StoreSignals {
  /** A job may have become claimable, or the next due time sooner. */
  ready(inbox: Inbox): void;
  /** A running job may have been cancelled. */
  revoked(inbox: Inbox): void;
}

/** A backend that claims and settles rows. `JobPump` makes a complete queue adapter of it. */
export interface JobStore {
  readonly guarantees: Guarantees;
  /**
   * For a shared store: how often each consumer makes an exchange that renews its leases, even when idle.
   * The store takes a lease or a consumer that missed several as vanished, and counts an interruption for the job.
   */
  readonly heartbeatMs?: number;
  /** Lets a store that commits once per turn run the pump's exchanges inside that commit. Default: `setImmediate`. */
  schedule?(exchange: () => void, consumerId: string): void;
  enqueue: QueueAdapter["enqueue"];
  /** Creates the inbox if need be, makes it collect, and counts the consumer. */
  attach(inbox: Inbox, consumerId: string, serial: boolean): Promise<void>;
  detach(inbox: Inbox, consumerId: string): Promise<void>;
  /** In one durable step: settles, renews, readies the jobs that are due, drops expired results, then claims. */
  exchange(inbox: Inbox, request: Exchange): Promise<Exchanged>;
  unsubscribe: QueueAdapter["unsubscribe"];
  destroy(): Promise<void>;
  readonly deadLetters: DeadLetters;
  readonly inspect: Inspect;
  readonly control: Omit<JobControl, "watch">;
  readonly records?: QueueAdapter["records"];
  readonly transfer?: QueueAdapter["transfer"];
}
