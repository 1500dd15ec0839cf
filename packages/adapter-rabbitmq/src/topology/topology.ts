import { type Inbox, type Subscription, systemClock } from "@iii-ts/core";
import { ignore } from "@iii-ts/core/protocol";
import type { Options, Replies } from "amqplib";
import type { Link } from "../broker/link.ts";
import { delayQueue, OWNED_QUEUE, SHARED_QUEUE } from "./arguments.ts";
import type { Catalog } from "./catalog.ts";
import type { Declarer } from "./declarer.ts";
import { type Lane, laneKey, MAIN_LANE, type Names, type Part, TOPIC_EXCHANGE } from "./names.ts";

export interface Counts {
  /** Not those that a consumer holds. */
  ready: number;
  dead: number;
  consumers: number;
}

/**
 * Declares queues on first use. A `need…` method gives nothing to wait for once its queues are known to exist;
 * a `declare…` method asks the broker every time, and so brings back what was deleted.
 */
export class Topology {
  readonly #link: Link;
  readonly #declarer: Declarer;
  readonly #names: Names;
  readonly #catalog: Catalog;
  readonly #known = new Map<string, Promise<void> | undefined>();

  constructor(link: Link, declarer: Declarer, names: Names, catalog: Catalog) {
    this.#declarer = declarer;
    this.#link = link;
    this.#names = names;
    this.#catalog = catalog;
    catalog.changes.add((change) => {
      if (!change || change.removedAt !== undefined) this.forget();
    });
  }

  forget(): void {
    this.#known.clear();
  }

  needLane(inbox: Inbox, lane: Lane = MAIN_LANE): Promise<void> | undefined {
    if (lane === MAIN_LANE) return this.#need(this.#names.of(inbox).work, () => this.declareInbox(inbox));
    return this.#need(this.#names.of(inbox).lane(lane), async () => {
      await Promise.all([this.needLane(inbox), this.declareLane(inbox, lane)]);
      if (!this.#catalog.find(inbox)?.lanes.has(laneKey(lane))) await this.#catalog.record({ inbox, lane });
    });
  }

  needPart(inbox: Inbox, part: Part): Promise<void> | undefined {
    return this.#need(this.#names.of(inbox)[part], async () => {
      await Promise.all([this.needLane(inbox), this.declarePart(inbox, part)]);
      if (!this.#catalog.find(inbox)?.parts.has(part)) await this.#catalog.record({ inbox, part });
    });
  }

  needRung(ms: number): Promise<void> | undefined {
    const queue = this.#names.rung(ms);
    return this.#need(queue, () => this.#assert(queue, delayQueue(ms, this.#names.due), false).then(ignore));
  }

  async declareShared(): Promise<void> {
    await Promise.all([
      this.#assert(this.#names.due, SHARED_QUEUE, true),
      this.#assert(this.#names.empty, SHARED_QUEUE, false),
    ]);
  }

  async declareInbox(inbox: Inbox): Promise<void> {
    const { work, presence } = this.#names.of(inbox);
    const isListed = this.#catalog.find(inbox) !== undefined;
    await Promise.all([work, presence].map((queue) => this.#assert(queue, SHARED_QUEUE, isListed)));
    if (!this.#catalog.find(inbox)) await this.#catalog.record({ inbox });
  }

  declareLane(inbox: Inbox, lane: Lane): Promise<Replies.AssertQueue> {
    const listing = this.#catalog.find(inbox);
    const isListed = listing !== undefined && (lane === MAIN_LANE || listing.lanes.has(laneKey(lane)));
    return this.#assert(this.#names.of(inbox).lane(lane), SHARED_QUEUE, isListed);
  }

  declarePart(inbox: Inbox, part: Part): Promise<Replies.AssertQueue> {
    const isListed = this.#catalog.find(inbox)?.parts.has(part) ?? false;
    return this.#assert(this.#names.of(inbox)[part], part === "dead" ? SHARED_QUEUE : OWNED_QUEUE, isListed);
  }

  async count(inbox: Inbox): Promise<Counts> {
    const countPart = async (part: Part): Promise<number> =>
      this.#catalog.find(inbox)?.parts.has(part) ? (await this.declarePart(inbox, part)).messageCount : 0;
    let ready = await countPart("ordered");
    for (const lane of this.lanesOf(inbox)) ready += (await this.declareLane(inbox, lane)).messageCount;
    return { ready, dead: await countPart("dead"), consumers: await this.countConsumers(inbox) };
  }

  async countConsumers(inbox: Inbox): Promise<number> {
    const isListed = this.#catalog.find(inbox) !== undefined;
    return (await this.#assert(this.#names.of(inbox).presence, SHARED_QUEUE, isListed)).consumerCount;
  }

  lanesOf(inbox: Inbox): Lane[] {
    return [MAIN_LANE, ...(this.#catalog.find(inbox)?.lanes.values() ?? [])];
  }

  /** Makes the subscription get a copy of each job of its topic. A change of `serial` may double a copy, but misses none. */
  async bind(inbox: Subscription, serial: boolean): Promise<void> {
    const { work, ordered } = this.#names.of(inbox);
    const plain = this.#names.topicRoute(inbox.topic, false);
    await this.needPart(inbox, "ordered");
    await this.#link.request(`binding ${work}`, async (channel) => {
      await channel.bindQueue(ordered, TOPIC_EXCHANGE, this.#names.topicRoute(inbox.topic, true));
      await channel.bindQueue(serial ? ordered : work, TOPIC_EXCHANGE, plain);
      await channel.unbindQueue(serial ? work : ordered, TOPIC_EXCHANGE, plain);
    });
    if (!this.#catalog.find(inbox)?.collecting) await this.#catalog.record({ inbox, collecting: true });
  }

  async unbind(inbox: Subscription): Promise<void> {
    const { work, ordered } = this.#names.of(inbox);
    await this.#link.request(`unbinding ${work}`, async (channel) => {
      await channel.unbindQueue(work, TOPIC_EXCHANGE, this.#names.topicRoute(inbox.topic, false));
      await channel.unbindQueue(ordered, TOPIC_EXCHANGE, this.#names.topicRoute(inbox.topic, false));
      await channel.unbindQueue(ordered, TOPIC_EXCHANGE, this.#names.topicRoute(inbox.topic, true));
    });
    await this.#catalog.record({ inbox, collecting: false });
  }

  async remove(inbox: Inbox): Promise<void> {
    const { work, ordered, notes, dead, presence } = this.#names.of(inbox);
    const lanes = this.lanesOf(inbox).map((lane) => this.#names.of(inbox).lane(lane));
    const removedAt = systemClock.now();
    await this.#link.request(`deleting ${work}`, async (channel) => {
      for (const queue of [...lanes, ordered, notes, dead, presence]) await channel.deleteQueue(queue);
    });
    await this.#catalog.record({ inbox, removedAt });
  }

  /** `mayHaveConsumers` says that if the queue is missing, it may have been deleted under them. */
  async #assert(queue: string, options: Options.AssertQueue, mayHaveConsumers: boolean): Promise<Replies.AssertQueue> {
    this.#catalog.checkFormat();
    return this.#declarer.declare(
      queue,
      options,
      mayHaveConsumers ? () => this.#catalog.reportRecreated(queue) : undefined,
    );
  }

  #need(name: string, declare: () => Promise<void>): Promise<void> | undefined {
    if (this.#known.has(name)) return this.#known.get(name);
    const declared = declare();
    this.#known.set(name, declared);
    declared.then(
      () => this.#known.get(name) === declared && this.#known.set(name, undefined),
      () => this.#known.delete(name),
    );
    return declared;
  }
}
