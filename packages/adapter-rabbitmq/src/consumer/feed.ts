import type { Demand, Inbox, Outcome } from "@iii-ts/core";
import type { ConsumerChannel } from "../broker/consumer-channel.ts";
import type { RabbitMqContext } from "../context.ts";
import type { Envelope, Head } from "../jobs/envelope.ts";

/** A job that the broker has delivered and that is not yet acked. */
export interface Held extends Envelope {
  tag: number;
  receivedAt: number;
}

export interface Claim {
  held: Held;
  /** The claim is lost when this ends. */
  channel: ConsumerChannel;
  /** What must be stored before the job may start. */
  recorded?: Promise<unknown>;
  /** Never rejects. */
  settle(outcome: Outcome): Promise<void> | undefined;
}

/** One channel's supply of jobs for a consumer. */
export interface Feed {
  /** The job that `take` would give. */
  peek(): Held | undefined;
  take(): Claim;
  /** Brings the feed in line with the demand, the catalog and the time. */
  review(): void;
  /** The jobs that it holds and that have not started. */
  readonly waiting: number;
}

/** What a feed knows of its consumer. */
export interface FeedOwner {
  readonly context: RabbitMqContext;
  readonly inbox: Inbox;
  readonly demand: Demand;
  readonly serial: boolean;
  /** How many ungrouped jobs to ask the broker for, in each lane. */
  readonly prefetch: number;
  /** A job held for longer than this might not finish before the broker's ack timeout, so it must not start. */
  readonly startWithinMs: number;
  readonly hasRoom: boolean;
  /** Whether it could run any job at all. If not, it leaves them to other engines. */
  readonly wantsJobs: boolean;
  /** Starts as many jobs as there is room for. */
  dispatch(): void;
}

export function canRun({ functions }: Demand, { functionId }: Pick<Head, "functionId">): boolean {
  return functionId === undefined || functions === undefined || functions.has(functionId);
}

/** Negative if `a` runs before `b`. */
export function compareUrgency({ head: a }: Held, { head: b }: Held): number {
  return (b.priority ?? 0) - (a.priority ?? 0) || a.enqueuedAt - b.enqueuedAt;
}
