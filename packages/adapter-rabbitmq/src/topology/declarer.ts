import { Outstanding } from "@iii-ts/core/adapter";
import type { Options, Replies } from "amqplib";
import { hasReplyCode, type Link } from "../broker/link.ts";
import { FLEETING_QUEUE } from "./arguments.ts";
import type { Names } from "./names.ts";

const NOT_FOUND = 404;

/**
 * Creates queues so that they survive a crash at once. RabbitMQ 3.10 does not write out the name of its newest quorum
 * queue right away: killed meanwhile, it comes back with that queue hung and its confirmed messages out of reach.
 * Creating one more queue, which nothing uses, makes it write.
 */
export class Declarer {
  readonly #link: Link;
  readonly #names: Names;
  readonly #creating = new Map<string, Promise<void>>();
  readonly #unsealed = new Outstanding();
  #nextSeal: Promise<unknown> | undefined;

  constructor(link: Link, names: Names) {
    this.#link = link;
    this.#names = names;
  }

  /** The counts of a queue, if it exists. */
  look(queue: string): Promise<Replies.AssertQueue | undefined> {
    return this.#link
      .request(`finding ${queue}`, (channel) => channel.checkQueue(queue))
      .catch((error) => {
        if (!hasReplyCode(error, NOT_FOUND)) throw error;
        return undefined;
      });
  }

  /** Creates the queue if it is missing. Gives its counts. */
  async declare(
    queue: string,
    options: Options.AssertQueue,
    afterCreating?: () => Promise<void>,
  ): Promise<Replies.AssertQueue> {
    const found = await this.look(queue);
    if (!found && !this.#creating.has(queue)) {
      const created = this.#create(queue, options)
        .then(afterCreating)
        .finally(() => this.#creating.delete(queue));
      this.#creating.set(queue, created);
    }
    await this.#creating.get(queue);
    return found ?? { queue, messageCount: 0, consumerCount: 0 };
  }

  async #create(queue: string, options: Options.AssertQueue): Promise<void> {
    const created = this.#assert(queue, options);
    this.#unsealed.add(created);
    await created;
    this.#nextSeal ??= this.#seal();
    await this.#nextSeal;
  }

  /** One short-lived queue serves all the queues that are created together. */
  async #seal(): Promise<void> {
    await this.#unsealed.settled();
    this.#nextSeal = undefined;
    await this.#assert(this.#names.fleeting(), FLEETING_QUEUE);
  }

  #assert(queue: string, options: Options.AssertQueue): Promise<unknown> {
    return this.#link.request(`declaring ${queue}`, (channel) => channel.assertQueue(queue, options));
  }
}
