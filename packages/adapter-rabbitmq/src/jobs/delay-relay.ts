import { Outstanding } from "@iii-ts/core/adapter";
import { ignore, settlesWithin } from "@iii-ts/core/protocol";
import type { ConsumeMessage } from "amqplib";
import type { Backend } from "../backend.ts";
import type { Session } from "../broker/session.ts";
import { Supervisor } from "../broker/supervisor.ts";
import { decode } from "./envelope.ts";

const PREFETCH = 100;
const FINISH_MS = 2000;

/** Sends each job that leaves a delay queue on to the next, or to its inbox. Every engine runs one. */
export class DelayRelay {
  readonly #backend: Backend;
  readonly #supervisor: Supervisor;
  readonly #moves = new Outstanding();
  #current: { session: Session; consumerTag: string } | undefined;

  constructor(backend: Backend) {
    const { link, log, names } = backend;
    this.#backend = backend;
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
    if (!this.#current?.session.isOpen) return;
    const { session, consumerTag } = this.#current;
    await session.cancel(consumerTag);
    await this.#moves.settled();
    await session.close(this.#backend.names.empty);
  }

  async #consume(session: Session): Promise<void> {
    const { names, topology } = this.#backend;
    await topology.declareShared();
    const consumerTag = await session.consume(names.due, PREFETCH, (message) => this.#move(session, message));
    this.#current = { session, consumerTag };
  }

  #move(session: Session, { content, fields }: ConsumeMessage): void {
    const { catalog, router } = this.#backend;
    const envelope = decode(content);
    const { delayed } = envelope.head;
    const store = async (): Promise<void> => {
      if (delayed && !catalog.wasRemovedSince(delayed.inbox, delayed.since)) await router.put(delayed.inbox, envelope);
    };
    this.#moves.add(session.ackAfter(fields.deliveryTag, store));
  }
}
