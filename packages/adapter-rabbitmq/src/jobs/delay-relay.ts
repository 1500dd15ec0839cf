import { Outstanding } from "@iii-ts/core/adapter";
import { ignore, settlesWithin } from "@iii-ts/core/protocol";
import type { ConsumeMessage } from "amqplib";
import type { ConsumerChannel } from "../broker/consumer-channel.ts";
import { Supervisor } from "../broker/supervisor.ts";
import type { RabbitMqContext } from "../context.ts";
import { decode } from "./envelope.ts";

const PREFETCH = 100;
const FINISH_MS = 2000;

/** Sends each job that leaves a delay queue on to the next, or to its inbox. Every engine runs one. */
export class DelayRelay {
  readonly #context: RabbitMqContext;
  readonly #supervisor: Supervisor;
  readonly #moves = new Outstanding();
  #current: { channel: ConsumerChannel; consumerTag: string } | undefined;

  constructor(context: RabbitMqContext) {
    const { link, log, names } = context;
    this.#context = context;
    this.#supervisor = new Supervisor({ link, log, subject: { queue: names.due }, setUp: (s) => this.#consume(s) });
  }

  start(): Promise<void> {
    return this.#supervisor.start();
  }

  /** Lets the moves in hand finish if they are quick, because one that is cut short doubles its job. */
  async stop(): Promise<void> {
    this.#supervisor.stop();
    await settlesWithin(this.#finish().catch(ignore), FINISH_MS);
    this.#supervisor.abort();
  }

  async #finish(): Promise<void> {
    if (!this.#current?.channel.isOpen) return;
    const { channel, consumerTag } = this.#current;
    await channel.cancel(consumerTag);
    await this.#moves.settled();
    await channel.close(this.#context.names.empty);
  }

  async #consume(channel: ConsumerChannel): Promise<void> {
    const { names, topology } = this.#context;
    await topology.declareShared();
    const consumerTag = await channel.consume(names.due, PREFETCH, (message) => this.#move(channel, message));
    this.#current = { channel, consumerTag };
  }

  #move(channel: ConsumerChannel, { content, fields }: ConsumeMessage): void {
    const { catalog, placer } = this.#context;
    const envelope = decode(content);
    const { delayed } = envelope.head;
    const store = async (): Promise<void> => {
      if (delayed && !catalog.wasRemovedSince(delayed.inbox, delayed.since)) await placer.put(delayed.inbox, envelope);
    };
    this.#moves.add(channel.ackAfter(fields.deliveryTag, store));
  }
}
