import { randomUUID } from "node:crypto";
import { deferred, EngineError, type Inbox, inboxKey, type Logger } from "@iii-ts/core";
import type { ConsumeMessage } from "amqplib";
import { withDeadline } from "../broker/deadline.ts";
import type { Link } from "../broker/link.ts";
import type { Publisher } from "../broker/publisher.ts";
import type { Session } from "../broker/session.ts";
import { Supervisor } from "../broker/supervisor.ts";
import { parseObject } from "../jobs/envelope.ts";
import { delayQueue, STREAM } from "./arguments.ts";
import type { Declarer } from "./declarer.ts";
import { type Change, type Listing, Listings } from "./listings.ts";
import type { Names } from "./names.ts";

/** Covers the names, the arguments, the envelope and the window of grouped jobs. */
const FORMAT = 1;
/** Longer than an operating system keeps a write in memory. */
const ECHO_MS = 60_000;

interface Entry {
  format: number;
  id: string;
  change?: Change;
}

/**
 * The list of inboxes, which AMQP cannot give: a stream of changes that every engine reads from its start.
 * A stream is never synced to disk, so a change that jobs depend on is also sent through a quorum queue,
 * which adds it a second time once a power cut can no longer take the first.
 */
export class Catalog {
  readonly #link: Link;
  readonly #publisher: Publisher;
  readonly #declarer: Declarer;
  readonly #names: Names;
  readonly #supervisor: Supervisor;
  readonly #awaited = new Map<string, () => void>();
  readonly #listeners = new Set<(change?: Change) => void>();
  #listings = new Listings();
  #newestFormat = FORMAT;

  constructor(link: Link, publisher: Publisher, declarer: Declarer, names: Names, log: Logger) {
    this.#declarer = declarer;
    this.#link = link;
    this.#publisher = publisher;
    this.#names = names;
    const subject = { stream: names.catalog };
    this.#supervisor = new Supervisor({ link, log, subject, setUp: (session) => this.#follow(session) });
  }

  async open(): Promise<void> {
    await this.#supervisor.start();
    this.checkFormat();
  }

  close(): void {
    this.#supervisor.abort();
  }

  checkFormat(): void {
    if (this.#newestFormat === FORMAT) return;
    throw new EngineError(
      "FORMAT_TOO_NEW",
      `${this.#names.catalog} on RabbitMQ at ${this.#link.location} has format ${this.#newestFormat}, and this adapter knows only ${FORMAT}. Upgrade it, or use another prefix.`,
    );
  }

  inboxes(): Inbox[] {
    return [...this.#listings.listed.values()].map(({ inbox }) => inbox);
  }

  find(inbox: Inbox): Listing | undefined {
    return this.#listings.listed.get(inboxKey(inbox));
  }

  wasRemovedSince(inbox: Inbox, time: number): boolean {
    return (this.#listings.removedAt.get(inboxKey(inbox)) ?? 0) >= time;
  }

  /** Without a change, the listener is told that anything may differ. Returns the function that removes it. */
  onChange(listener: (change?: Change) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Resolves once this engine has read the entry back, and so all that came before it. */
  async record(change?: Change): Promise<void> {
    const { catalog, catalogEcho } = this.#names;
    const entry: Entry = { format: FORMAT, id: randomUUID(), change };
    const content = Buffer.from(JSON.stringify(entry));
    const messages = (isLasting(entry) ? [catalog, catalogEcho] : [catalog]).map((route) => ({ route, content }));
    const readBack = deferred();
    this.#awaited.set(entry.id, readBack.resolve);
    try {
      if ((await this.#publisher.publish(messages)).length > 0) {
        await this.#declare();
        await this.#publisher.publish(messages);
      }
      await withDeadline(readBack.promise, `reading ${catalog}`);
    } finally {
      this.#awaited.delete(entry.id);
    }
  }

  async #declare(): Promise<void> {
    const { catalog, catalogEcho } = this.#names;
    await this.#link.request(`declaring ${catalog}`, (channel) => channel.assertQueue(catalog, STREAM));
    await this.#declarer.declare(catalogEcho, delayQueue(ECHO_MS, catalog));
  }

  async #follow(session: Session): Promise<void> {
    const listings = new Listings();
    const seen = new Set<string>();
    const receive = ({ content, fields }: ConsumeMessage): void => {
      session.ack(fields.deliveryTag);
      const entry = parseObject<Entry>(content.toString());
      if (!entry || seen.has(entry.id)) return;
      if (isLasting(entry)) seen.add(entry.id);
      if (entry.format > this.#newestFormat) this.#newestFormat = entry.format;
      if (entry.format === FORMAT && entry.change) {
        listings.apply(entry.change);
        if (listings === this.#listings) this.#announce(entry.change);
      }
      this.#awaited.get(entry.id)?.();
    };
    await this.#declare();
    await session.consume(this.#names.catalog, 1000, receive, "first");
    await session.expect(this.record(), `reading ${this.#names.catalog}`);
    await Promise.all([...listings.lostSince(this.#listings)].map((change) => this.record(change)));
    this.#listings = listings;
    this.#announce();
  }

  #announce(change?: Change): void {
    for (const listener of this.#listeners) listener(change);
  }
}

function isLasting({ change }: Entry): boolean {
  return change !== undefined && change.idleSince === undefined;
}
