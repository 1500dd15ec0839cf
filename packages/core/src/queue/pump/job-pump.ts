import type { Clock } from "@iii-ts/protocol";
import { Listeners } from "../../flow/listeners.ts";
import type { Logger } from "../../observe/logger.ts";
import {
  type Consumer,
  type Deliver,
  type FullQueueAdapter,
  type Inbox,
  inboxKey,
  type SubscribeOptions,
} from "../adapter.ts";
import { EVERY_FEATURE, OPT_IN_FEATURES } from "../features.ts";
import type { JobStore, StoreSignals } from "./job-store.ts";
import { JobWatchers } from "./job-watchers.ts";
import { PumpConsumer } from "./pump-consumer.ts";

/** Turns a store's batches of claims into deliveries. Give the store `signals`, then call `adapt` with it. */
export class JobPump {
  readonly #consumers = new Map<string, Set<PumpConsumer>>();
  readonly #reconnects = new Listeners();
  readonly #host: { clock: Clock; log: Logger };

  readonly signals: StoreSignals = {
    ready: (inbox) => {
      for (const consumer of this.#consumers.get(inboxKey(inbox)) ?? []) consumer.wake();
    },
    revoked: (inbox) => {
      for (const consumer of this.#consumers.get(inboxKey(inbox)) ?? []) consumer.renew();
    },
  };

  constructor(host: { clock: Clock; log: Logger }) {
    this.#host = host;
  }

  /** For a store that is back after a gap, in which it may have missed signals or lost data. */
  reconnected(): void {
    this.#reconnects.emit();
    for (const consumer of this.#allConsumers()) consumer.renew();
  }

  adapt(store: JobStore): FullQueueAdapter {
    const watchers = new JobWatchers(store.guarantees.shared);
    const { control, deadLetters, inspect, alsoHonours = [] } = store;
    const stopWatchingClock = this.#host.clock.onJump?.(() => {
      for (const consumer of this.#allConsumers()) consumer.wake();
    });
    const thenNotifyAll = <T>(inbox: Inbox, change: Promise<T>): Promise<T> =>
      change.finally(() => watchers.notifyAll(inboxKey(inbox)));
    return {
      guarantees: store.guarantees,
      graceMs: store.graceMs,
      honours: new Set([...EVERY_FEATURE].filter((each) => !OPT_IN_FEATURES.includes(each)).concat(alsoHonours)),
      records: store.records,
      transfer: store.transfer,
      enqueue: (jobs) => store.enqueue(jobs),
      subscribe: (inbox, deliver, options = {}) => this.#subscribe(store, watchers, inbox, deliver, options),
      unsubscribe: (subscription) => store.unsubscribe(subscription),
      destroy: () => {
        stopWatchingClock?.();
        for (const consumer of this.#allConsumers()) consumer.stop();
        return store.destroy();
      },
      deadLetters: {
        list: (inbox, page) => deadLetters.list(inbox, page),
        redrive: (inbox, ids) => deadLetters.redrive(inbox, ids),
        discard: (inbox, ids) => thenNotifyAll(inbox, deadLetters.discard(inbox, ids)),
      },
      inspect: {
        inboxes: () => inspect.inboxes(),
        stats: (inbox) => inspect.stats(inbox),
        remove: (inbox) => thenNotifyAll(inbox, inspect.remove(inbox)),
        removeIfUnused: inspect.removeIfUnused?.bind(inspect),
        onReconnect: (listener) => this.#reconnects.add(listener),
      },
      control: {
        get: (inbox, id) => control.get(inbox, id),
        list: (inbox, status, page) => control.list(inbox, status, page),
        watch: (inbox, id, listener) => watchers.watch(inboxKey(inbox), id, listener),
        cancel: (inbox, id) => control.cancel(inbox, id).finally(() => watchers.notify(inboxKey(inbox), id)),
        mark: control.mark?.bind(control),
        purge: (inbox, upTo) => thenNotifyAll(inbox, control.purge(inbox, upTo)),
        setProgress: (inbox, id, progress) => control.setProgress(inbox, id, progress),
        setPaused: (inbox, paused) => control.setPaused(inbox, paused),
        regroup: control.regroup?.bind(control),
        rekey: control.rekey?.bind(control),
        search: control.search?.bind(control),
        reassign: control.reassign?.bind(control),
      },
    };
  }

  #allConsumers(): PumpConsumer[] {
    return [...this.#consumers.values()].flatMap((consumers) => [...consumers]);
  }

  async #subscribe(
    store: JobStore,
    watchers: JobWatchers,
    inbox: Inbox,
    deliver: Deliver,
    { serial = false, rateLimit, perKey, joinBudget }: SubscribeOptions,
  ): Promise<Consumer> {
    const key = inboxKey(inbox);
    const siblings = this.#consumers.get(key) ?? new Set<PumpConsumer>();
    const consumer: PumpConsumer = new PumpConsumer({
      store,
      inbox,
      deliver,
      limits: { rateLimit, perKey },
      allowance: joinBudget?.({ onTurn: () => consumer.wake(), keepsBodies: false }),
      clock: this.#host.clock,
      log: this.#host.log,
      onStored: (jobId) => watchers.notify(key, jobId),
      onClosed: () => {
        if (siblings.delete(consumer) && siblings.size === 0) this.#consumers.delete(key);
      },
    });
    this.#consumers.set(key, siblings.add(consumer));
    try {
      await store.attach(inbox, consumer.id, serial);
    } catch (error) {
      consumer.stop();
      throw error;
    }
    return consumer;
  }
}
