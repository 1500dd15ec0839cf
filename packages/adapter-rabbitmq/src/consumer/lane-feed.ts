import { type Outcome, systemClock } from "@iii-ts/core";
import { Outstanding } from "@iii-ts/core/adapter";
import type { ConsumeMessage } from "amqplib";
import type { ConsumerChannel } from "../broker/consumer-channel.ts";
import { decode, type Envelope, type Head } from "../jobs/envelope.ts";
import { type Lane, laneKey } from "../topology/names.ts";
import { type Claim, canRun, compareUrgency, type Feed, type FeedOwner, type Held } from "./feed.ts";
import { LaneReader } from "./lane-reader.ts";

/**
 * The ungrouped jobs of an inbox. A job that is given back is published anew and never requeued,
 * so the broker's count of redeliveries is a count of lost consumers.
 */
export class LaneFeed implements Feed {
  readonly #owner: FeedOwner;
  readonly #channel: ConsumerChannel;
  readonly #readers = new Map<string, LaneReader>();
  readonly #moves = new Outstanding();
  /** Jobs that have not started, and that more than one lost consumer held. */
  readonly #repeats = new Map<Held, { reader: LaneReader; losses: number }>();
  /** Jobs with a priority, on their way to the lane of their function. */
  readonly #parking = new Set<Held>();
  #next: LaneReader | undefined;

  constructor(owner: FeedOwner, channel: ConsumerChannel) {
    this.#owner = owner;
    this.#channel = channel;
  }

  get waiting(): number {
    return [...this.#readers.values()].reduce((sum, { buffer }) => sum + buffer.length, 0);
  }

  peek(): Held | undefined {
    let best: Held | undefined;
    for (const reader of this.#readers.values()) {
      const first = reader.buffer[0];
      if (first && (!best || compareUrgency(first, best) < 0)) [best, this.#next] = [first, reader];
    }
    return best;
  }

  /** Tells whether the broker has nothing more urgent than `held` on its way here. */
  letsPass(held: Held): boolean {
    for (const parked of this.#parking) {
      if (compareUrgency(parked, held) < 0 && canRun(this.#owner.demand, parked.head)) return false;
    }
    const isFresh = held === this.#next?.buffer[0] && this.#next.lane.functionId === undefined;
    let isClear = true;
    for (const reader of this.#readers.values()) {
      const lead = reader.lane.priority - (held.head.priority ?? 0);
      // What was set aside for a function tends to be older than what has just come.
      const mayBeOlder = isFresh && reader.lane.functionId !== undefined && reader.buffer.length === 0;
      if ((lead > 0 || (lead === 0 && mayBeOlder)) && !reader.isDry()) isClear = false;
    }
    return isClear;
  }

  take(): Claim {
    const held = this.#next?.buffer.shift() as Held;
    this.#repeats.delete(held);
    return { held, channel: this.#channel, settle: (outcome) => this.#settle(held, outcome) };
  }

  /**
   * To be called when there is no room. The broker counts a redelivery even if the job had only waited in a buffer,
   * so waiting jobs that it has counted are published anew before the count can make dead letters of them.
   */
  republishRedelivered(): void {
    for (const [held, { reader, losses }] of this.#repeats) {
      held.head.interruptions -= losses;
      reader.buffer = reader.buffer.filter((other) => other !== held || this.#keeps(reader, held, true));
    }
  }

  review(): void {
    const { context, inbox, demand, prefetch, wantsJobs, startWithinMs } = this.#owner;
    for (const lane of context.topology.lanesOf(inbox)) this.#addReader(lane);
    const staleBefore = systemClock.now() - startWithinMs;
    for (const reader of this.#readers.values()) {
      void reader.want(wantsJobs && canRun(demand, reader.lane) && !reader.standsAside() ? prefetch : 0);
      reader.buffer = reader.buffer.filter((held) => this.#keeps(reader, held, held.receivedAt < staleBefore));
    }
  }

  /** To be called with no demand and nothing running. Gives back what is still on its way here. */
  async close(): Promise<void> {
    await Promise.all([...this.#readers.values()].map((reader) => reader.want(0)));
    await this.#moves.settled();
    await this.#channel.close(this.#owner.context.names.empty);
  }

  #addReader(lane: Lane): void {
    const key = laneKey(lane);
    if (this.#readers.has(key)) return;
    const reader = new LaneReader(this.#owner, this.#channel, lane, (message) => this.#receive(reader, message));
    this.#readers.set(key, reader);
  }

  #receive(reader: LaneReader, { content, fields, properties }: ConsumeMessage): void {
    const { head, body } = decode(content);
    const held: Held = { head, body, tag: fields.deliveryTag, receivedAt: systemClock.now() };
    const losses = fields.redelivered ? Number(properties.headers?.["x-delivery-count"] ?? 1) : 0;
    head.interruptions += losses;
    if (!this.#keeps(reader, held, false)) return;
    if (losses > 1) this.#repeats.set(held, { reader, losses });
    reader.buffer.push(held);
    this.#owner.dispatch();
  }

  /** Sends a job that cannot start here to where it belongs. Tells whether it stays. */
  #keeps(reader: LaneReader, held: Held, isStale: boolean): boolean {
    const { context, inbox, demand } = this.#owner;
    const { death, runAt = 0 } = held.head;
    let store: () => Promise<void>;
    if (death) store = () => context.placer.bury(inbox, held, death.error);
    else if (runAt > systemClock.now()) store = () => context.placer.put(inbox, held);
    else if (!canRun(demand, held.head)) store = () => this.#park(held);
    else if (isStale || !reader.isWanted) store = () => context.placer.put(inbox, held);
    else return true;
    this.#repeats.delete(held);
    this.#moves.add(this.#channel.ackAfter(held.tag, store));
    return false;
  }

  async #park(held: Held): Promise<void> {
    const { priority, functionId } = held.head;
    if (priority) this.#parking.add(held);
    try {
      await this.#owner.context.placer.park(this.#owner.inbox, held);
    } finally {
      if (priority) {
        this.#readers.get(laneKey({ priority, functionId }))?.expectMore();
        this.#parking.delete(held);
        this.#owner.dispatch();
      }
    }
  }

  #settle(held: Held, outcome: Outcome): Promise<void> | undefined {
    const { context, inbox } = this.#owner;
    const { head, body, tag } = held;
    const putBack = (changes: Partial<Head>): Promise<void> => {
      const envelope: Envelope = { head: { ...head, ...changes }, body };
      return this.#channel.ackAfter(tag, () => context.placer.put(inbox, envelope));
    };
    switch (outcome.type) {
      case "done":
        return void this.#channel.ack(tag);
      case "retry":
        return putBack({ attempts: head.attempts + 1, runAt: outcome.at });
      case "release":
        return putBack({
          interruptions: head.interruptions + Number(outcome.interrupted),
          runAt: outcome.until ?? head.runAt,
        });
      case "dead":
        return this.#channel.ackAfter(tag, () => context.placer.bury(inbox, held, outcome.error));
    }
  }
}
