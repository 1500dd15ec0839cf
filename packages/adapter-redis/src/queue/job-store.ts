import {
  type DeadLetters,
  type Exchange,
  type Exchanged,
  type FullQueueAdapter,
  type Guarantees,
  type Inbox,
  type Inspect,
  inboxKey,
  JobPump,
  type JobStore,
  type NewJob,
  type Receipts,
  type Records,
  type Subscription,
  type Transfer,
} from "@iii-ts/core";
import { settlesWithin } from "@iii-ts/core/protocol";
import type { RedisContext } from "../context.ts";
import { QUEUES_TAG } from "../layout.ts";
import { Claimer } from "./claimer.ts";
import { Enqueuer } from "./enqueuer.ts";
import { inboxOfKey, isInbox } from "./job-codec.ts";
import { keepLeases } from "./lease-keeper.ts";
import { controlOf, deadLettersOf, inspectOf } from "./operator-parts.ts";
import { recordsOf } from "./records.ts";
import { Shards } from "./shards.ts";
import { transferOf } from "./transfer.ts";

/** How long closing waits for calls that are under way. */
const LINGER_MS = 1000;

export class RedisJobStore implements JobStore {
  readonly guarantees: Guarantees;
  readonly alsoHonours: JobStore["alsoHonours"] = ["debounce", "snooze", "perKey", "history"];
  readonly heartbeatMs: number;
  readonly graceMs: number;
  readonly deadLetters: DeadLetters;
  readonly inspect: Inspect;
  readonly control: JobStore["control"];
  readonly records: Records;
  readonly transfer: Transfer;
  readonly shards: Shards;
  readonly #context: RedisContext;
  readonly #pump: JobPump;
  readonly #enqueuer: Enqueuer;
  readonly #stopKeepingLeases: () => void;
  readonly #claimers = new Map<string, Claimer>();
  readonly #claimersByTopic = new Map<string, Set<Claimer>>();

  /** Without `onlyTag`, each queue and topic gets a shard of its own. */
  constructor(context: RedisContext, onlyTag: string | undefined) {
    this.#context = context;
    this.#pump = new JobPump(context);
    this.guarantees = context.guarantees;
    this.heartbeatMs = context.leaseMs / 3;
    this.graceMs = context.leaseMs / 2;
    this.shards = new Shards(context, onlyTag);
    this.#enqueuer = new Enqueuer(this.shards);
    this.#stopKeepingLeases = keepLeases(context, onlyTag, () => this.#claimers.values());
    this.deadLetters = deadLettersOf(this.shards);
    this.inspect = inspectOf(this.shards);
    this.control = controlOf(this.shards);
    this.records = recordsOf(context, onlyTag ?? QUEUES_TAG);
    this.transfer = transferOf(context, this.shards);
  }

  /** Closes the context if it fails. */
  async open(): Promise<FullQueueAdapter> {
    const pump = this.#pump;
    await this.#context.listen({
      onMessage: (message) => pump.signals[message.startsWith("+") ? "ready" : "revoked"](inboxOfKey(message.slice(1))),
      onGap: () => pump.reconnected(),
    });
    return pump.adapt(this);
  }

  schedule(exchange: () => void, consumerId: string): void {
    (this.#claimers.get(consumerId) ?? this.shards).senders.beforeFlush(exchange);
  }

  enqueue(jobs: readonly NewJob[]): Promise<Receipts> {
    this.announce(jobs);
    return this.#enqueuer.enqueue(jobs);
  }

  /** Wakes this engine's consumers ahead of the write, so that the batch that stores a job also claims it. */
  announce(jobs: readonly NewJob[]): void {
    const { ready } = this.#pump.signals;
    for (const { to } of jobs) {
      if (isInbox(to)) ready(to);
      else for (const { inbox } of this.#claimersByTopic.get(to.topic) ?? []) ready(inbox);
    }
  }

  async attach(inbox: Inbox, consumerId: string, serial: boolean): Promise<void> {
    const claimer = new Claimer(this.#context, this.shards, inbox);
    this.#claimers.set(consumerId, claimer);
    if ("topic" in inbox) {
      this.#claimersByTopic.set(inbox.topic, (this.#claimersByTopic.get(inbox.topic) ?? new Set()).add(claimer));
    }
    try {
      await this.shards.call("attach", inbox, { holder: claimer.holder, serial }, { mayCreateInbox: true });
    } catch (error) {
      this.#forget(consumerId);
      throw error;
    }
  }

  async detach(inbox: Inbox, consumerId: string, leavesJobs?: boolean): Promise<void> {
    const claimer = this.#forget(consumerId);
    if (claimer) await this.shards.call("detach", inbox, { holder: claimer.holder, leavesJobs });
  }

  async exchange(inbox: Inbox, request: Exchange): Promise<Exchanged> {
    const claimer = this.#claimers.get(request.consumerId);
    if (!claimer) throw new Error(`The consumer of ${JSON.stringify(inboxKey(inbox))} is not attached.`);
    const exchanged = await claimer.exchange(request);
    if (claimer.wasPaced) this.#pump.signals.ready(inbox);
    return exchanged;
  }

  async unsubscribe(subscription: Subscription): Promise<void> {
    await this.shards.call("unsubscribe", subscription, { engine: this.#context.name });
  }

  async destroy(): Promise<void> {
    this.#stopKeepingLeases();
    const { senders, sideSenders } = this.shards;
    await settlesWithin(Promise.all([senders.calls.settled(), sideSenders.calls.settled()]), LINGER_MS);
    this.#context.close();
  }

  #forget(consumerId: string): Claimer | undefined {
    const claimer = this.#claimers.get(consumerId);
    this.#claimers.delete(consumerId);
    if (claimer && "topic" in claimer.inbox) {
      const siblings = this.#claimersByTopic.get(claimer.inbox.topic);
      if (siblings?.delete(claimer) && siblings.size === 0) this.#claimersByTopic.delete(claimer.inbox.topic);
    }
    return claimer;
  }
}
