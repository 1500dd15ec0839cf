import { randomUUID } from "node:crypto";
import { EngineError, type Inbox, inboxKey, type Logger } from "@iii-ts/core";
import { deferred, ignore } from "@iii-ts/core/protocol";
import type { ConsumeMessage } from "amqplib";
import { withDeadline } from "../broker/deadline.ts";
import type { Link } from "../broker/link.ts";
import { parseObject } from "../broker/parse-object.ts";
import type { Publisher } from "../broker/publisher.ts";
import type { Session } from "../broker/session.ts";
import { Supervisor } from "../broker/supervisor.ts";
import { delayQueue, STREAM } from "./arguments.ts";
import type { Declarer } from "./declarer.ts";
import type { Change, Listing } from "./listings.ts";
import type { Names } from "./names.ts";
import { isRecord } from "./records.ts";
import { type Entry, FORMAT, isLasting, type Placed, Replay } from "./replay.ts";

/** Longer than an operating system keeps a write in memory. */
const ECHO_MS = 60_000;
const ENTRIES_PER_SNAPSHOT = 1000;

/**
 * The list of inboxes, which AMQP cannot give: a stream of changes that every engine follows.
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
      setUp: (session) => this.#follow(session),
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

  /** Without a change, the listener is told that anything may differ. Returns the function that removes it. */
  onChange(listener: (change?: Change) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Resolves once this engine has read the change back, and so all that came before it. */
  async record(change?: Change): Promise<void> {
    await this.#append(newEntry({ change }));
    if (this.#replay.backlog < ENTRIES_PER_SNAPSHOT || this.#replay.newestFormat !== FORMAT) return;
    this.#replay.backlog = 0;
    // If it fails, a later one serves as well.
    await this.#append(newEntry({ snapshot: this.#replay.snapshot() })).catch(ignore);
  }

  /**
   * When a deleted queue comes back at once, RabbitMQ 3.10 moves its consumers to the new one without a word, and
   * then hands them jobs that never arrive. This makes every engine start those consumers afresh.
   */
  reportRecreated(queue: string): Promise<void> {
    return this.#append(newEntry({ recreated: queue }));
  }

  async #append(entry: Entry): Promise<void> {
    const readBack = deferred();
    this.#awaited.set(entry.id, readBack.resolve);
    try {
      await this.#publish(entry);
      await withDeadline(readBack.promise, `reading ${this.#names.catalog}`);
    } finally {
      this.#awaited.delete(entry.id);
    }
  }

  async #publish(entry: Entry): Promise<void> {
    const { catalog, catalogEcho } = this.#names;
    const content = Buffer.from(JSON.stringify(entry));
    const messages = (isLasting(entry) ? [catalog, catalogEcho] : [catalog]).map((route) => ({ route, content }));
    if ((await this.#publisher.publish(messages)).length === 0) return;
    await this.#declare();
    await this.#publisher.publish(messages);
  }

  async #declare(): Promise<void> {
    const { catalog, catalogEcho } = this.#names;
    await this.#link.request(`declaring ${catalog}`, (channel) => channel.assertQueue(catalog, STREAM));
    await this.#declarer.declare(catalogEcho, delayQueue(ECHO_MS, catalog));
  }

  async #follow(session: Session): Promise<void> {
    await this.#declare();
    const end = await this.#findEnd(session);
    const earlier = this.#replay.listings;
    let distance = 2 * ENTRIES_PER_SNAPSHOT;
    while (!(await this.#replayFrom(session, Math.max(end - distance, 0), end))) distance *= 8;
    await Promise.all([...this.#replay.listings.lostSince(earlier)].map((change) => this.record(change)));
    this.#announce();
  }

  /** AMQP cannot ask for the length of a stream, so this adds an entry and sees where it lands. */
  async #findEnd(session: Session): Promise<number> {
    const marker = newEntry({});
    const found = deferred<number>();
    const consumerTag = await this.#read(session, "next", ({ entry, offset }) => {
      if (entry.id === marker.id) found.resolve(offset);
    });
    await this.#publish(marker);
    const end = await session.expect(found.promise, `reading ${this.#names.catalog}`);
    await session.cancel(consumerTag);
    return end;
  }

  /** Tells whether the entries from `start` to `end` gave the whole list. If so, it goes on reading. */
  async #replayFrom(session: Session, start: number, end: number): Promise<boolean> {
    const isWhole = deferred<boolean>();
    let past: Placed[] | undefined = [];
    let replay: Replay | undefined;
    const consumerTag = await this.#read(session, start, (placed) => {
      const change = replay?.add(placed);
      if (change && !isRecord(change.inbox)) this.#announce(change);
      const { recreated } = placed.entry;
      if (replay && recreated) for (const each of this.#link.sessions) each.abortIfConsuming(recreated);
      past?.push(placed);
      if (past && placed.offset >= end) {
        replay = Replay.of(past, start);
        this.#replay = replay ?? this.#replay;
        if (replay) for (const { entry } of past) this.#awaited.get(entry.id)?.();
        past = undefined;
        isWhole.resolve(replay !== undefined);
      }
      if (replay) this.#awaited.get(placed.entry.id)?.();
    });
    if (await session.expect(isWhole.promise, `reading ${this.#names.catalog}`)) return true;
    await session.cancel(consumerTag);
    return false;
  }

  #read(session: Session, start: number | "next", receive: (placed: Placed) => void): Promise<string> {
    const onMessage = ({ content, fields, properties }: ConsumeMessage): void => {
      session.ack(fields.deliveryTag);
      const entry = parseObject<Entry>(content.toString());
      if (entry) receive({ entry, offset: Number(properties.headers?.["x-stream-offset"]) });
    };
    return session.consume(this.#names.catalog, ENTRIES_PER_SNAPSHOT, onMessage, start);
  }

  #announce(change?: Change): void {
    for (const listener of this.#listeners) listener(change);
  }
}

function newEntry(content: Pick<Entry, "change" | "snapshot" | "recreated">): Entry {
  return { format: FORMAT, id: randomUUID(), ...content };
}
