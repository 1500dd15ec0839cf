import { MIB } from "@iii-ts/core/protocol";
import type { Options } from "amqplib";

// A queue keeps the arguments that it was created with, so a change here is a new format.

/** Past its delivery limit a message is deleted. RabbitMQ 4 has a low default, and to 3 a limit of -1 is no try at all. */
const QUORUM = { "x-queue-type": "quorum", "x-delivery-limit": 2 ** 31 - 1 };

export const SHARED_QUEUE: Options.AssertQueue = { arguments: QUORUM };

export const OWNED_QUEUE: Options.AssertQueue = { arguments: { ...QUORUM, "x-single-active-consumer": true } };

/** The broker deletes it by itself. */
export const FLEETING_QUEUE: Options.AssertQueue = { arguments: { ...QUORUM, "x-expires": 1000 } };

/** Keeps far more than the stretch since the latest snapshot. */
export const STREAM: Options.AssertQueue = {
  arguments: { "x-queue-type": "stream", "x-max-length-bytes": 256 * MIB, "x-stream-max-segment-size-bytes": 32 * MIB },
};

/** Holds each message for `ms`, then passes it to `target`. Without the last two arguments that can lose it. */
export function delayQueue(ms: number, target: string): Options.AssertQueue {
  return {
    arguments: {
      ...QUORUM,
      "x-message-ttl": ms,
      "x-dead-letter-exchange": "",
      "x-dead-letter-routing-key": target,
      "x-dead-letter-strategy": "at-least-once",
      "x-overflow": "reject-publish",
    },
  };
}
