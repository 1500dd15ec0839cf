import { randomUUID } from "node:crypto";
import { EngineError, type Inbox, inboxKey, type Logger } from "@iii-ts/core";
import { Listeners } from "@iii-ts/core/adapter";
import { deferred, ignore } from "@iii-ts/core/protocol";
import type { ConsumeMessage } from "amqplib";
import type { ConsumerChannel } from "../broker/consumer-channel.ts";
import { withDeadline } from "../broker/deadline.ts";
import type { Link } from "../broker/link.ts";
import { parseObject } from "../broker/parse-object.ts";
import type { Publisher } from "../broker/publisher.ts";
import { Supervisor } from "../broker/supervisor.ts";
import { delayQueue, STREAM } from "./arguments.ts";
import type { Declarer } from "./declarer.ts";
import type { Change, Listing } from "./listings.ts";
import type { Names } from "./names.ts";
import { isRecord } from "./records.ts";
import { type CatalogEvent, FORMAT, isLasting, type Placed, Replay } from "./replay.ts";

/** Longer than an operating system keeps a write in memory. */
const ECHO_MS = 60_000;
const EVENTS_PER_SNAPSHOT = 1000;

/**
 * The list of inboxes, which AMQP cannot give: a stream of changes that every engine follows.
 * A stream is never synced to disk, so a change that jobs depend on is also sent through a quorum queue,
 * which adds it a second time once a power cut can no longer take the first.
 */
export class Catalog {
  /** Without a change, a listener is told that anything may differ. */
  readonly changes: Listeners<[change?: Change]> = new Listeners();
  readonly #link: Link;
  readonly #publisher: Publisher;
  readonly #declarer: Declarer;
  readonly #names: Names;
  readonly #supervisor: Supervisor;
  readonly #awaited = new Map<string, () => void>();
  #replay = new Replay();

  constructor(link: Link, publisher: Publisher, declarer: Declarer, names: Names, log: Logger) {
    this.#declarer = declarer;
    this.#link = link;
    this.#publisher = publisher;
    this.#names = names;
    const subject = { stream: names.catalog };
    this.#supervisor = new Supervisor({
      link,
      log,
      subject,
      isUrgent: true,
      setUp: (channel) => this.#follow(channel),
    });
  }

  async open(): Promise<void> {
    await this.#supervisor.start();
    this.checkFormat();
  }

  close(): void {
    this.#supervisor.abort();
  }

  checkFormat(): void {
    if (this.#replay.newestFormat === FORMAT) return;
    throw new EngineError(
      "FORMAT_TOO_NEW",
      `${this.#names.catalog} on RabbitMQ at ${this.#link.location} has format ${this.#replay.newestFormat}, and this adapter knows only ${FORMAT}. Upgrade it, or use another prefix.`,
    );
  }

  inboxes(): Inbox[] {
    return [...this.#replay.listings.listed.values()].map(({ inbox }) => inbox);
  }

  removedInboxes(): Inbox[] {
    return Array.from(this.#replay.listings.removals.values(), ({ inbox }) => inbox);
  }

  find(inbox: Inbox): Listing | undefined {
    return this.#replay.listings.listed.get(inboxKey(inbox));
  }

  wasRemovedSince(inbox: Inbox, time: number): boolean {
    return (this.#replay.listings.removals.get(inboxKey(inbox))?.removedAt ?? 0) >= time;
  }

  /** Resolves once this engine has read the change back, and so all that came before it. */
  async record(change?: Change): Promise<void> {
    await this.#append(newEvent({ change }));
    if (this.#replay.backlog < EVENTS_PER_SNAPSHOT || this.#replay.newestFormat !== FORMAT) return;
    this.#replay.backlog = 0;
    // If it fails, a later one serves as well.
    await this.#append(newEvent({ snapshot: this.#replay.snapshot() })).catch(ignore);
  }

  /**
   * When a deleted queue comes back at once, RabbitMQ 3.10 moves its consumers to the new one without a word, and
   * then hands them jobs that never arrive. This makes every engine start those consumers afresh.
   */
  reportRecreated(queue: string): Promise<void> {
    return this.#append(newEvent({ recreated: queue }));
  }

  async #append(event: CatalogEvent): Promise<void> {
    const readBack = deferred();
    this.#awaited.set(event.id, readBack.resolve);
    try {
      await this.#publish(event);
      await withDeadline(readBack.promise, `reading ${this.#names.catalog}`);
    } finally {
      this.#awaited.delete(event.id);
    }
  }

  async #publish(event: CatalogEvent): Promise<void> {
    const { catalog, catalogEcho } = this.#names;
    const content = Buffer.from(JSON.stringify(event));
    const messages = (isLasting(event) ? [catalog, catalogEcho] : [catalog]).map((route) => ({ route, content }));
    if ((await this.#publisher.publish(messages)).length === 0) return;
    await this.#declare();
    await this.#publisher.publish(messages);
  }

  async #declare(): Promise<void> {
    const { catalog, catalogEcho } = this.#names;
    await this.#link.request(`declaring ${catalog}`, (channel) => channel.assertQueue(catalog, STREAM));
    await this.#declarer.declare(catalogEcho, delayQueue(ECHO_MS, catalog));
  }

  async #follow(channel: ConsumerChannel): Promise<void> {
    await this.#declare();
    const end = await this.#findEnd(channel);
    const earlier = this.#replay.listings;
    let distance = 2 * EVENTS_PER_SNAPSHOT;
    while (!(await this.#replayFrom(channel, Math.max(end - distance, 0), end))) distance *= 8;
    await Promise.all([...this.#replay.listings.lostSince(earlier)].map((change) => this.record(change)));
    this.changes.emit();
  }

  /** AMQP cannot ask for the length of a stream, so this adds an event and sees where it lands. */
  async #findEnd(channel: ConsumerChannel): Promise<number> {
    const marker = newEvent({});
    const found = deferred<number>();
    const consumerTag = await this.#read(channel, "next", ({ event, offset }) => {
      if (event.id === marker.id) found.resolve(offset);
    });
    await this.#publish(marker);
    const end = await channel.expect(found.promise, `reading ${this.#names.catalog}`);
    await channel.cancel(consumerTag);
    return end;
  }

  /** Tells whether the events from `start` to `end` gave the whole list. If so, it goes on reading. */
  async #replayFrom(channel: ConsumerChannel, start: number, end: number): Promise<boolean> {
    const isWhole = deferred<boolean>();
    let past: Placed[] | undefined = [];
    let replay: Replay | undefined;
    const consumerTag = await this.#read(channel, start, (placed) => {
      const change = replay?.add(placed);
      if (change && !isRecord(change.inbox)) this.changes.emit(change);
      const { recreated } = placed.event;
      if (replay && recreated) for (const each of this.#link.channels) each.abortIfConsuming(recreated);
      past?.push(placed);
      if (past && placed.offset >= end) {
        replay = Replay.of(past, start);
        this.#replay = replay ?? this.#replay;
        if (replay) for (const { event } of past) this.#awaited.get(event.id)?.();
        past = undefined;
        isWhole.resolve(replay !== undefined);
      }
      if (replay) this.#awaited.get(placed.event.id)?.();
    });
    if (await channel.expect(isWhole.promise, `reading ${this.#names.catalog}`)) return true;
    await channel.cancel(consumerTag);
    return false;
  }

  #read(channel: ConsumerChannel, start: number | "next", receive: (placed: Placed) => void): Promise<string> {
    const onMessage = ({ content, fields, properties }: ConsumeMessage): void => {
      channel.ack(fields.deliveryTag);
      const event = parseObject<CatalogEvent>(content.toString());
      if (event) receive({ event, offset: Number(properties.headers?.["x-stream-offset"]) });
    };
    return channel.consume(this.#names.catalog, EVENTS_PER_SNAPSHOT, onMessage, start);
  }
}

function newEvent(content: Pick<CatalogEvent, "change" | "snapshot" | "recreated">): CatalogEvent {
  return { format: FORMAT, id: randomUUID(), ...content };
}
