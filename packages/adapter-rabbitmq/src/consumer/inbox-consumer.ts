import { type Consumer, type Deliver, type Demand, type Inbox, inboxKey, type SubscribeOptions } from "@iii-ts/core";
import { logFailure } from "@iii-ts/core/adapter";
import type { ConsumerChannel } from "../broker/consumer-channel.ts";
import { Supervisor } from "../broker/supervisor.ts";
import type { RabbitMqContext } from "../context.ts";
import { Deliveries } from "./deliveries.ts";
import { compareUrgency, type FeedOwner } from "./feed.ts";
import { GroupFeed } from "./group-feed.ts";
import { LaneFeed } from "./lane-feed.ts";
import { PrefetchSizer } from "./prefetch-sizer.ts";
import { Presence } from "./presence.ts";

export interface ConsumerOptions {
  context: RabbitMqContext;
  inbox: Inbox;
  deliver: Deliver;
  serial: boolean;
  joinBudget: SubscribeOptions["joinBudget"];
  startWithinMs: number;
  onClosed(): void;
}

const NO_DEMAND: Demand = { jobs: 0, bytes: 0 };
const REVIEW_INTERVAL_MS = 200;

/** Merges an inbox's grouped and ungrouped jobs into one flow of deliveries, within the demand. */
export class InboxConsumer implements Consumer, FeedOwner {
  readonly context: RabbitMqContext;
  readonly inbox: Inbox;
  readonly serial: boolean;
  readonly startWithinMs: number;
  readonly presence: Presence;
  demand = NO_DEMAND;
  readonly #deliveries: Deliveries;
  readonly #sizer: PrefetchSizer;
  readonly #laneSupervisor: Supervisor;
  readonly #groupSupervisor: Supervisor;
  readonly #release: () => void;
  #lanes: LaneFeed | undefined;
  #groups: GroupFeed | undefined;
  #closed: Promise<void> | undefined;

  constructor({ context, inbox, deliver, serial, joinBudget, startWithinMs, onClosed }: ConsumerOptions) {
    this.context = context;
    this.inbox = inbox;
    this.serial = serial;
    this.startWithinMs = startWithinMs;
    this.presence = new Presence(context, inbox, serial);
    this.#deliveries = new Deliveries(deliver, () => this.dispatch());
    this.#sizer = new PrefetchSizer(joinBudget?.({ onTurn: () => this.dispatch(), keepsBodies: true }));
    const shared = { link: context.link, log: context.log, subject: inbox };
    this.#laneSupervisor = new Supervisor({ ...shared, setUp: (channel) => this.#readLanes(channel) });
    this.#groupSupervisor = new Supervisor({
      ...shared,
      setUp: (channel) => this.#readGroups(channel),
      isWanted: () => this.wantsJobs && context.catalog.find(inbox)?.parts.has("ordered") === true,
    });
    const reviews = setInterval(() => this.#review(), REVIEW_INTERVAL_MS);
    const stopWatching = context.catalog.changes.add((change) => {
      if ((change?.lane || change?.part) && inboxKey(change.inbox) === inboxKey(inbox)) this.#review();
    });
    this.#release = () => {
      clearInterval(reviews);
      stopWatching();
      onClosed();
    };
  }

  get hasRoom(): boolean {
    return this.#deliveries.hasRoom(this.demand);
  }

  get prefetch(): number {
    return this.#sizer.prefetchFor(this.demand);
  }

  get wantsJobs(): boolean {
    const { jobs, bytes, functions } = this.demand;
    return jobs > 0 && bytes > 0 && !("queue" in this.inbox && functions?.size === 0);
  }

  /** The jobs that it holds and that have not started. */
  get waiting(): number {
    return (this.#lanes?.waiting ?? 0) + (this.#groups?.waiting ?? 0);
  }

  async start(): Promise<void> {
    try {
      await this.#laneSupervisor.start();
    } catch (error) {
      this.abort();
      throw error;
    }
  }

  want(demand: Demand): void {
    if (this.#closed) return;
    this.demand = demand;
    if (!this.wantsJobs) this.#sizer.reset();
    this.#review();
  }

  dispatch(): void {
    const { prefetch } = this;
    if (!this.#startJobs()) this.#sizer.rest();
    if (this.prefetch !== prefetch) this.#lanes?.review();
  }

  /** Tells whether a job is left waiting for the budget. */
  #startJobs(): boolean {
    while (this.hasRoom) {
      const [ungrouped, grouped] = [this.#lanes?.peek(), this.#groups?.peek()];
      const next = ungrouped && grouped && compareUrgency(grouped, ungrouped) < 0 ? grouped : (ungrouped ?? grouped);
      const feed = next === ungrouped ? this.#lanes : this.#groups;
      if (!next || !feed || this.#lanes?.letsPass(next) === false) return false;
      const isLast = feed === this.#lanes && feed.waiting === 1;
      if (!this.#sizer.admit(next.body.length, isLast, () => void this.#deliveries.run(feed.take()))) {
        this.#lanes?.republishRedelivered();
        return true;
      }
    }
    this.#lanes?.republishRedelivered();
    return false;
  }

  close(): Promise<void> {
    this.#closed ??= this.#close();
    return this.#closed;
  }

  /** Abandons the deliveries in hand, as an engine that dies does. */
  abort(): void {
    this.demand = NO_DEMAND;
    this.#closed ??= Promise.resolve();
    this.#laneSupervisor.abort();
    this.#groupSupervisor.abort();
    this.#sizer.rest();
    this.#release();
  }

  async #close(): Promise<void> {
    this.demand = NO_DEMAND;
    this.#laneSupervisor.stop();
    this.#groupSupervisor.stop();
    this.#review();
    await this.#deliveries.stop();
    await this.presence.leave().catch(logFailure(this.context.log, "A consumer could not sign off", this.inbox));
    await Promise.all([this.#lanes?.close(), this.#groups?.ended]);
    this.abort();
  }

  #review(): void {
    this.#lanes?.review();
    this.#groups?.review();
    this.#groupSupervisor.wake();
    this.presence.review();
    this.dispatch();
  }

  async #readLanes(channel: ConsumerChannel): Promise<void> {
    await this.presence.enter(channel);
    if (!channel.isOpen) return;
    this.#lanes = new LaneFeed(this, channel);
    channel.onEnd.add(() => {
      this.#lanes = undefined;
      this.#deliveries.lose(channel);
    });
    this.#review();
  }

  async #readGroups(channel: ConsumerChannel): Promise<void> {
    await this.context.topology.declarePart(this.inbox, "ordered");
    if (!channel.isOpen || !this.wantsJobs) return channel.abort();
    this.#groups = new GroupFeed(this, channel);
    channel.onEnd.add(() => {
      this.#groups = undefined;
      this.#deliveries.lose(channel);
    });
    await this.#groups.start();
  }
}
