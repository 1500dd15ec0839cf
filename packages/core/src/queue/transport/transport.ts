import type { Clock } from "@iii-ts/protocol";
import type { Logger } from "../../observe/logger.ts";
import type { Guarantees } from "../../storage/guarantees.ts";
import type { Inbox, QueueAdapter } from "../adapter.ts";

/**
 * A publish/subscribe channel, which is the least that a queue adapter can be. It delivers a message to each
 * subscription of its topic by awaiting `engine.call(functionId, data)`, and may drop one that has none.
 * Queues and topics both appear as topics, under their own names. `data` is a `TransportMessage`.
 */
export interface QueueTransport {
  /** Tells it from a `QueueAdapter`, where the parameters of its methods do not. */
  readonly shape?: "transport";
  /**
   * Without this, a call is answered on arrival and its job waits in the engine's memory. If messages survive a
   * restart, it is answered once the job has ended, so the transport has to make its calls side by side, and
   * deliver again a message whose call rejects: the engine also refuses what it has no room or no worker for.
   * `shared` says that the subscriptions of one `id` compete, so that a job can be passed on to another engine.
   */
  readonly guarantees?: Guarantees;
  /** `bodyBytes` bounds a job's payload, so leave room in a message for the fields around it. */
  readonly limits?: QueueAdapter["limits"];
  enqueue(topic: string, data: unknown): Promise<void> | void;
  /** `id` is the same on every engine and after a restart. `functionId` is not. */
  subscribe(topic: string, id: string, functionId: string): Promise<void> | void;
  unsubscribe(topic: string, id: string): Promise<void> | void;
  destroy?(): Promise<void> | void;
}

/** Queues and topics both reach a transport as topics. */
export function topicOf(inbox: Inbox): string {
  return "queue" in inbox ? inbox.queue : inbox.topic;
}

/** What it takes to make a queue adapter of a transport. */
export interface TransportHost {
  readonly log: Logger;
  readonly clock: Clock;
  /** Gives the id of a function that only `call` reaches: workers can neither list it nor call it. */
  registerPrivateFunction(handler: (payload: unknown) => Promise<unknown>): string;
}
