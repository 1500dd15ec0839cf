import { type Outcome, SERIAL_GROUP, systemClock } from "@iii-ts/core";
import { logFailure } from "@iii-ts/core/adapter";
import type { ConsumeMessage } from "amqplib";
import type { ConsumerChannel } from "../broker/consumer-channel.ts";
import { decode } from "../jobs/envelope.ts";
import type { Claim, Feed, FeedOwner, Held } from "./feed.ts";
import { GroupTable } from "./group-table.ts";
import { Notes } from "./notes.ts";

/** The same on every engine, because an owner with a smaller window than the last would shuffle the queue. */
export const GROUP_WINDOW = 2000;

/**
 * One term as the owner of an inbox's grouped jobs. The broker makes one consumer active at a time, and the first
 * delivery says that it is this one. Jobs stay unacked, and so in place, through retries and releases.
 * A term ends by closing the channel with nothing running: a cancel would let the next owner overtake what is held.
 */
export class GroupFeed implements Feed {
  /** Resolves when the term has ended. */
  readonly ended: Promise<unknown>;
  readonly #owner: FeedOwner;
  readonly #channel: ConsumerChannel;
  readonly #table: GroupTable;
  readonly #notes: Notes;
  /** The heads that came before the notes were read, each with whether an earlier owner had it. */
  #early: [held: Held, isRedelivered: boolean][] | undefined = [];
  #running = 0;
  #chores = 0;
  #isYielding = false;
  #isClosing = false;

  constructor(owner: FeedOwner, channel: ConsumerChannel) {
    this.#owner = owner;
    this.#channel = channel;
    this.#table = new GroupTable(owner);
    this.#notes = new Notes(owner, channel);
    this.ended = channel.ended;
    channel.onEnd.add(() => this.#table.stopTimers());
  }

  get waiting(): number {
    return this.#table.jobs.size - this.#running;
  }

  async start(): Promise<void> {
    const { context, inbox } = this.#owner;
    await this.#channel.consume(context.names.of(inbox).ordered, GROUP_WINDOW, (message) => this.#receive(message));
  }

  peek(): Held | undefined {
    return this.#isYielding || this.#isClosing ? undefined : this.#table.peek();
  }

  take(): Claim {
    const held = this.#table.take();
    this.#running++;
    // A job that has run before is noted as running, so that its interruptions are counted exactly from here on.
    const hasRunBefore = held.head.interruptions > 0 || this.#notes.find(held.head.id) !== undefined;
    const recorded = hasRunBefore ? this.#note(held, true) : undefined;
    return { held, channel: this.#channel, recorded, settle: (outcome) => this.#settle(held, outcome) };
  }

  review(): void {
    const staleBefore = systemClock.now() - this.#owner.startWithinMs;
    const [oldest] = this.#table.jobs;
    // Only a new delivery resets the ack timeout.
    if (oldest && oldest.receivedAt < staleBefore) this.#isYielding = true;
    this.#table.reconsider();
    this.#leaveIfDue();
    if (this.#chores > 0 || this.#early || this.#isClosing) return;
    const holdsJob = (id: string): boolean => [...this.#table.jobs].some(({ head }) => head.id === id);
    this.#chore(this.#notes.renew(staleBefore, holdsJob).then(() => this.#yieldIfOthersCanRun()));
  }

  #receive({ content, fields }: ConsumeMessage): void {
    if (this.#isClosing) return;
    const { head, body } = decode(content);
    if (head.group === undefined || (this.#owner.serial && fields.exchange !== "")) head.group = SERIAL_GROUP;
    const held: Held = { head, body, tag: fields.deliveryTag, receivedAt: systemClock.now() };
    if (!this.#table.add(held)) return;
    if (!this.#early) {
      this.#promote(held, fields.redelivered);
      this.#owner.dispatch();
    } else if (this.#early.push([held, fields.redelivered]) === 1) this.#chore(this.#beginTerm());
  }

  async #beginTerm(): Promise<void> {
    await this.#notes.open();
    for (const [held, isRedelivered] of this.#early ?? []) this.#promote(held, isRedelivered);
    this.#early = undefined;
    this.#owner.dispatch();
  }

  /** Makes a job the head of its group. `wasHead` says that it was that for the last owner too. */
  #promote(held: Held, wasHead: boolean): void {
    if (!this.#channel.isOpen) return;
    const { head } = held;
    const progress = this.#notes.find(head.id);
    if (progress) {
      head.attempts = progress.attempts;
      head.interruptions = progress.interruptions + Number(progress.isRunning);
      head.runAt = progress.runAt;
    } else if (wasHead && this.#notes.followsLoss && (head.runAt ?? 0) <= systemClock.now()) {
      // It may have been running. The guess is stored only if the job starts, so wrong guesses do not add up.
      head.interruptions++;
    }
    if (head.death) {
      this.#running++;
      void this.#settle(held, { type: "dead", error: head.death.error })?.then(() => this.#owner.dispatch());
    } else this.#table.offer(held);
  }

  #settle(held: Held, outcome: Outcome): Promise<void> | undefined {
    const { context, inbox } = this.#owner;
    const { head } = held;
    switch (outcome.type) {
      case "done":
        return void this.#finish(held);
      case "dead":
        return this.#channel
          .insist(() => context.placer.bury(inbox, held, outcome.error))
          .then(() => this.#finish(held));
      case "retry":
        head.attempts++;
        head.runAt = outcome.at;
        return this.#keep(held);
      case "release":
        head.interruptions += Number(outcome.interrupted);
        head.runAt = outcome.until ?? head.runAt;
        return this.#keep(held);
    }
  }

  #finish(held: Held): void {
    this.#channel.ack(held.tag);
    this.#notes.drop(held.head.id);
    const next = this.#table.remove(held);
    if (next) this.#promote(next, false);
    this.#running--;
    this.#leaveIfDue();
  }

  async #keep(held: Held): Promise<void> {
    await this.#note(held, false);
    if (this.#channel.isOpen) this.#table.offer(held);
    this.#running--;
    this.#leaveIfDue();
  }

  #note({ head: { id, attempts, interruptions, runAt } }: Held, isRunning: boolean): Promise<void> {
    return this.#notes.write({ id, progress: { attempts, interruptions, runAt, isRunning } });
  }

  /** Engines consume the lane of each function that they have, so its consumers are the engines that could help. */
  async #yieldIfOthersCanRun(): Promise<void> {
    const { context, inbox } = this.#owner;
    for (const functionId of new Set([...this.#table.starved].map(({ head }) => head.functionId))) {
      const lane = { priority: 0, functionId };
      await context.topology.needLane(inbox, lane);
      const { consumerCount } = await context.topology.declareLane(inbox, lane);
      const isStillStarved = [...this.#table.starved].some(({ head }) => head.functionId === functionId);
      if (consumerCount > 0 && isStillStarved) this.#isYielding = true;
    }
  }

  /** A chore that fails has either ended the channel, or is done again at the next review. */
  #chore(work: Promise<void>): void {
    this.#chores++;
    const { context, inbox } = this.#owner;
    void work
      .catch(logFailure(context.log, "The upkeep of a FIFO queue failed, and will be tried again", inbox))
      .then(() => {
        this.#chores--;
        this.#leaveIfDue();
      });
  }

  #leaveIfDue(): void {
    if (this.#running > 0 || this.#chores > 0 || this.#isClosing) return;
    if (this.#owner.wantsJobs && !this.#isYielding) return;
    this.#isClosing = true;
    this.#notes.drop();
    void this.#channel.close(this.#owner.context.names.empty);
  }
}
