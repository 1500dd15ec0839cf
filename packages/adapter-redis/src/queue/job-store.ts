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
import type { Backend } from "../backend.ts";
import { QUEUES_TAG } from "../layout.ts";
import { ConsumerSession } from "./consumer-session.ts";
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
  readonly heartbeatMs: number;
  readonly deadLetters: DeadLetters;
  readonly inspect: Inspect;
  readonly control: JobStore["control"];
  readonly records: Records;
  readonly transfer: Transfer;
  readonly shards: Shards;
  readonly #backend: Backend;
  readonly #pump: JobPump;
  readonly #enqueuer: Enqueuer;
  readonly #stopKeepingLeases: () => void;
  readonly #sessions = new Map<string, ConsumerSession>();
  readonly #sessionsByTopic = new Map<string, Set<ConsumerSession>>();

  /** Without `onlyTag`, each queue and topic gets a shard of its own. */
  constructor(backend: Backend, onlyTag: string | undefined) {
    this.#backend = backend;
    this.#pump = new JobPump(backend);
    this.guarantees = backend.guarantees;
    this.heartbeatMs = backend.leaseMs / 3;
    this.shards = new Shards(backend, onlyTag);
    this.#enqueuer = new Enqueuer(this.shards);
    this.#stopKeepingLeases = keepLeases(backend, onlyTag, () => this.#sessions.values());
    this.deadLetters = deadLettersOf(this.shards);
    this.inspect = inspectOf(this.shards);
    this.control = controlOf(this.shards);
    this.records = recordsOf(backend, onlyTag ?? QUEUES_TAG);
    this.transfer = transferOf(backend, this.shards);
  }

  /** Closes the backend if it fails. */
  async open(): Promise<FullQueueAdapter> {
    const pump = this.#pump;
    await this.#backend.listen({
      onHint: (message) => pump.signals[message.startsWith("+") ? "ready" : "revoked"](inboxOfKey(message.slice(1))),
      onGap: () => pump.reconnected(),
    });
    return pump.adapt(this);
  }

  schedule(exchange: () => void, consumerId: string): void {
    (this.#sessions.get(consumerId) ?? this.shards).lanes.beforeFlush(exchange);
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
      else for (const { inbox } of this.#sessionsByTopic.get(to.topic) ?? []) ready(inbox);
    }
  }

  async attach(inbox: Inbox, consumerId: string, serial: boolean): Promise<void> {
    const session = new ConsumerSession(this.#backend, this.shards, inbox);
    this.#sessions.set(consumerId, session);
    if ("topic" in inbox) {
      this.#sessionsByTopic.set(inbox.topic, (this.#sessionsByTopic.get(inbox.topic) ?? new Set()).add(session));
    }
    try {
      await this.shards.call("attach", inbox, { holder: session.holder, serial }, { mayCreateInbox: true });
    } catch (error) {
      this.#forget(consumerId);
      throw error;
    }
  }

  async detach(inbox: Inbox, consumerId: string): Promise<void> {
    const session = this.#forget(consumerId);
    if (session) await this.shards.call("detach", inbox, { holder: session.holder });
  }

  async exchange(inbox: Inbox, request: Exchange): Promise<Exchanged> {
    const session = this.#sessions.get(request.consumerId);
    if (!session) throw new Error(`The consumer of ${JSON.stringify(inboxKey(inbox))} is not attached.`);
    const exchanged = await session.exchange(request);
    if (session.wasPaced) this.#pump.signals.ready(inbox);
    return exchanged;
  }

  async unsubscribe(subscription: Subscription): Promise<void> {
    await this.shards.call("unsubscribe", subscription, { engine: this.#backend.name });
  }

  async destroy(): Promise<void> {
    this.#stopKeepingLeases();
    const { lanes, sideLanes } = this.shards;
    await settlesWithin(Promise.all([lanes.settled(), sideLanes.settled()]), LINGER_MS);
    this.#backend.close();
  }

  #forget(consumerId: string): ConsumerSession | undefined {
    const session = this.#sessions.get(consumerId);
    this.#sessions.delete(consumerId);
    if (session && "topic" in session.inbox) {
      const siblings = this.#sessionsByTopic.get(session.inbox.topic);
      if (siblings?.delete(session) && siblings.size === 0) this.#sessionsByTopic.delete(session.inbox.topic);
    }
    return session;
  }
}
