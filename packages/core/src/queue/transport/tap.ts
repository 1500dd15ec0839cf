import { ignore } from "@iii-ts/protocol";
import { type Inbox, inboxKey, type NewJob } from "../adapter.ts";
import { digest } from "../ids.ts";
import { fromMessage } from "./message.ts";
import type { TransportHost } from "./transport.ts";
import { type QueueTransport, topicOf } from "./transport.ts";

/** One inbox's subscription to the transport. It takes, of all that is sent under its name, what is meant for it. */
export class Tap {
  readonly #transport: QueueTransport;
  readonly #topic: string;
  readonly #id: string;
  readonly #functionId: string;
  #takesCopies = false;
  #opened: Promise<void> | undefined;
  #closed: Promise<void> = Promise.resolve();

  constructor(
    engine: TransportHost,
    transport: QueueTransport,
    inbox: Inbox,
    take: (job: NewJob) => Promise<void> | undefined,
  ) {
    const key = inboxKey(inbox);
    this.#transport = transport;
    this.#topic = topicOf(inbox);
    this.#id = `${"queue" in inbox ? inbox.queue : inbox.subscription}@${digest(key).slice(0, 16)}`;
    this.#functionId = engine.registerPrivateFunction(async (message) => {
      const job = fromMessage(message, inbox, engine.clock.now());
      const { to } = job;
      if ("queue" in to || "subscription" in to ? inboxKey(to) === key : this.#takesCopies) return take(job);
    });
  }

  get isOpen(): boolean {
    return this.#opened !== undefined;
  }

  /** Resolves once the transport delivers here. A failure is tried again by the next call. */
  open({ takesCopies }: { takesCopies: boolean }): Promise<void> {
    if (takesCopies || !this.#opened) this.#takesCopies = takesCopies;
    if (this.#opened) return this.#opened;
    const opened = this.#closed.then(() => this.#transport.subscribe(this.#topic, this.#id, this.#functionId));
    opened.catch(() => {
      if (this.#opened === opened) this.#opened = undefined;
    });
    this.#opened = opened;
    return opened;
  }

  /** Messages that are already on their way are still taken. */
  close(): Promise<void> {
    const earlier = this.#opened?.catch(ignore) ?? this.#closed;
    const closed = earlier.then(() => this.#transport.unsubscribe(this.#topic, this.#id));
    this.#opened = undefined;
    this.#closed = closed.catch(ignore);
    return closed;
  }
}
