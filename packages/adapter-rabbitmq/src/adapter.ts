import {
  type AdapterHost,
  type Consumer,
  type Deliver,
  EngineError,
  type Guarantees,
  type Inbox,
  type InboxStats,
  type Inspect,
  inboxKey,
  type NewJob,
  notApplied,
  type QueueAdapter,
  type QueueFeature,
  type Records,
  type SubscribeOptions,
  type Subscription,
  systemClock,
  type Transfer,
} from "@iii-ts/core";
import { logFailure } from "@iii-ts/core/adapter";
import { isEngineError } from "@iii-ts/core/protocol";
import { retry } from "./broker/deadline.ts";
import { reasonOf } from "./broker/link.ts";
import { type Config, resolveEndpoint } from "./config.ts";
import { canRun } from "./consumer/feed.ts";
import { InboxConsumer } from "./consumer/inbox-consumer.ts";
import { RabbitMqContext } from "./context.ts";
import { RabbitMqDeadLetters } from "./dead-letters/dead-letters.ts";
import { BODY_BYTES, guaranteesAt, timeBudget } from "./guarantees.ts";
import { DelayRelay } from "./jobs/delay-relay.ts";
import { carrierOf, recordsAmong } from "./topology/records.ts";
import { transferOf } from "./transfer.ts";

export class RabbitMqAdapter implements QueueAdapter {
  readonly guarantees: Guarantees;
  readonly honours: ReadonlySet<QueueFeature> = new Set(["group", "runAt", "priority", "retry", "snooze", "routing"]);
  readonly limits: QueueAdapter["limits"];
  readonly deadLetters: RabbitMqDeadLetters;
  readonly records: Records = {
    list: async (prefix) => recordsAmong(this.#context.catalog.removedInboxes(), prefix),
    put: (name, value) =>
      this.#context.change("store a record", () =>
        this.#context.catalog.record({ inbox: carrierOf(name, value), removedAt: 0 }),
      ),
  };
  readonly transfer: Transfer;
  readonly inspect: Inspect = {
    inboxes: async () => this.#context.catalog.inboxes(),
    stats: (inbox) => this.#context.read("count jobs", () => this.#stats(inbox)),
    remove: (inbox) => this.#context.change("remove a queue", () => this.#remove(inbox)),
  };
  readonly #context: RabbitMqContext;
  readonly #relay: DelayRelay;
  readonly #startWithinMs: number;
  /** By `inboxKey`. */
  readonly #consumers = new Map<string, InboxConsumer[]>();

  static async open(engine: AdapterHost, config: Config): Promise<RabbitMqAdapter> {
    const context = new RabbitMqContext(await resolveEndpoint(config, engine.baseDir), config.prefix, engine.log);
    const adapter = new RabbitMqAdapter(context, config.ack_timeout_ms);
    let advice = "Check that it is running, and the address, credentials and virtual host in amqp_url.";
    try {
      await retry(() => context.link.connect(), { maxRetryTime: config.connect_timeout_ms });
      // AMQP reads a stream only from a local replica. Without one, a broker may refuse or may never answer.
      advice = `A node that joined its cluster later has no replica of the catalog: run rabbitmq-streams add_replica --vhost VHOST ${context.names.catalog} NODE, or connect to another. Otherwise, check this user's permissions and the broker's log.`;
      await context.catalog.open();
      advice = "Check this user's permissions and the broker's log.";
      await adapter.#relay.start();
      return adapter;
    } catch (error) {
      await adapter.destroy();
      if (isEngineError(error)) throw error;
      throw notApplied(`Cannot use RabbitMQ at ${context.link.location}: ${reasonOf(error)}. ${advice}`, error);
    }
  }

  private constructor(context: RabbitMqContext, ackTimeoutMs: number) {
    this.#context = context;
    this.#relay = new DelayRelay(context);
    const { startWithinMs, attemptMs } = timeBudget(ackTimeoutMs);
    this.#startWithinMs = startWithinMs;
    this.guarantees = guaranteesAt(context.link.location);
    this.limits = { bodyBytes: BODY_BYTES, attemptMs };
    this.deadLetters = new RabbitMqDeadLetters(context);
    this.transfer = transferOf(context);
  }

  async enqueue(jobs: readonly NewJob[]): Promise<string[]> {
    await this.#context.placer.enqueue(jobs, (inbox, head) => {
      const consumers = this.#consumersOf(inbox);
      return consumers.length > 0 && !consumers.some(({ demand }) => canRun(demand, head));
    });
    return jobs.map(({ id }) => id);
  }

  async subscribe(
    inbox: Inbox,
    deliver: Deliver,
    { serial = false, joinBudget }: SubscribeOptions = {},
  ): Promise<Consumer> {
    const most = await this.#context.read("start consuming", () => this.#context.link.mostConsumers());
    if (this.#consumers.size >= most && !this.#consumers.has(inboxKey(inbox))) {
      throw new EngineError(
        "TOO_MANY_CONSUMERS",
        `One engine runs at most ${most} queues and subscriptions on this RabbitMQ, which is four times its channel_max. Raise channel_max, or use fewer.`,
      );
    }
    return this.#context.change("start consuming", async () => {
      const consumer: InboxConsumer = new InboxConsumer({
        context: this.#context,
        inbox,
        deliver,
        serial,
        joinBudget,
        startWithinMs: this.#startWithinMs,
        onClosed: () => this.#forget(consumer),
      });
      this.#consumers.set(inboxKey(inbox), [...this.#consumersOf(inbox), consumer]);
      await consumer.start();
      return consumer;
    });
  }

  unsubscribe(subscription: Subscription): Promise<void> {
    const { catalog, topology } = this.#context;
    return this.#context.change("unsubscribe", async () => {
      await catalog.record();
      if (!catalog.find(subscription)) return;
      const own = this.#consumersOf(subscription).map(({ presence }) => presence);
      const consumers = await topology.countConsumers(subscription);
      if (consumers > own.filter(({ isCounted }) => isCounted).length) return;
      await Promise.all(own.map((presence) => presence.stopCollecting()));
      await topology.unbind(subscription);
    });
  }

  async destroy(): Promise<void> {
    for (const consumer of [...this.#consumers.values()].flat()) consumer.abort();
    await this.#relay.stop();
    await this.#context.close();
  }

  async #stats(inbox: Inbox): Promise<InboxStats | undefined> {
    const { catalog, topology } = this.#context;
    if (!catalog.find(inbox)) return undefined;
    const { ready, dead, consumers } = await this.deadLetters.turns.take(inboxKey(inbox), () => topology.count(inbox));
    const waiting = this.#consumersOf(inbox).reduce((sum, consumer) => sum + consumer.waiting, ready);
    // Nothing tells when a consumer vanishes, so the first engine to notice starts the clock for all.
    if (consumers === 0 && catalog.find(inbox)?.idleSince === undefined) {
      const report = logFailure(this.#context.log, "Recording that an inbox is idle failed", inbox);
      await catalog.record({ inbox, idleSince: systemClock.now() }).catch(report);
    }
    const listing = catalog.find(inbox);
    if (!listing) return undefined;
    const { collecting, idleSince } = listing;
    const idleMs = consumers === 0 && idleSince !== undefined ? Math.max(systemClock.now() - idleSince, 0) : undefined;
    return { collecting, paused: false, consumers, idleMs, waiting, dead };
  }

  async #remove(inbox: Inbox): Promise<void> {
    await this.#context.catalog.record();
    await this.#context.topology.remove(inbox);
  }

  #consumersOf(inbox: Inbox): InboxConsumer[] {
    return this.#consumers.get(inboxKey(inbox)) ?? [];
  }

  #forget(consumer: InboxConsumer): void {
    const others = this.#consumersOf(consumer.inbox).filter((other) => other !== consumer);
    if (others.length > 0) this.#consumers.set(inboxKey(consumer.inbox), others);
    else this.#consumers.delete(inboxKey(consumer.inbox));
  }
}
