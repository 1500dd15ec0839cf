import type { Demand, Inbox, Job, KeyLimits, Outcome, RateLimit } from "./jobs.ts";

export interface Claim {
  job: Job;
  /** Names this run of this job. Never issued twice, and opaque to the pump. */
  lease: string;
}

export interface Settlement {
  lease: string;
  outcome: Outcome;
}

/** A run of a job, as it was delivered, that a worker has gone on with since. */
export interface TakeUp extends Pick<Job, "id" | "attempts" | "interruptions" | "enqueuedAt"> {
  lease: string;
}

export interface Exchange {
  consumerId: string;
  /** One whose lease is no longer held changes nothing, so sending it twice is safe. */
  settle: readonly Settlement[];
  /** Leases to extend. */
  renew: readonly string[];
  /**
   * Runs to move to this consumer, each under a new lease. Sent only to a store with a grace. One succeeds while its
   * lease is held, or while its job, interrupted in that very run, has not started again.
   */
  takeUp?: readonly TakeUp[];
  /** The most to claim. */
  demand: Demand;
  /** A hard bound on the length of the claimed bodies. A store that ignores it can overrun the engine's budget. */
  maxBytes?: number;
  rateLimit?: RateLimit;
  /** Without it, the keys that jobs have take turns with no limits. */
  perKey?: KeyLimits;
}

export interface Exchanged {
  claims: Claim[];
  /** For each of `takeUp`, in order, its claim if it succeeded. */
  takenUp?: (Claim | undefined)[];
  /** Those of `renew` that are no longer held. */
  lost: string[];
  /** How long until the next delay, rate limit, key's sleep, kept result or lease of another engine ends. */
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
