import { type CallContext, type Engine, type Logger, type NewJob, unsupported } from "@iii-ts/core";
import { type Backend, endsWithEngine, Turnstile } from "@iii-ts/core/worker";
import { Bindings, bindingIdOf, encodeHeaders } from "@iii-ts/jobs";
import type { Applied } from "@iii-ts/store";
import type { StateWorkerConfig } from "../config.ts";
import type { Origin } from "../pipeline/submission.ts";
import type { InheritedParcels } from "../relay/inherited.ts";
import { showingParcels } from "../relay/shown.ts";
import { isRuled } from "../rules/rule.ts";
import { RESERVED } from "../scopes.ts";
import { reportUndelivered, untilDelivered } from "../stores/last-events.ts";
import { PlainStore } from "../stores/plain-store.ts";
import type { Store } from "../stores/store.ts";
import { TransactionalStore } from "../stores/transactional-store.ts";
import { retractRule } from "../triggers/retraction.ts";
import { SharedTriggers } from "../triggers/shared-triggers.ts";
import { awaitFirstAttempts } from "../triggers/sync.ts";
import type { ShardSource } from "./joined-source.ts";
import { Reachability } from "./reachability.ts";

/**
 * One open backend, with its own write pipeline, trigger rules and their epoch, outbox and idempotency records.
 * Shards share nothing, so no commit spans two.
 */
export class Shard {
  readonly config: StateWorkerConfig;
  readonly store: Store;
  readonly bindings: Bindings;
  readonly triggers: SharedTriggers;
  readonly backend: Backend<"state">;
  readonly reachability: Reachability;
  /** An unsharded store has such idempotency records only after a migration, and otherwise need not look for them. */
  mayHaveTaggedRecords = true;
  /** Keeps calls in order while some wait for a trigger's registration. */
  readonly #line = new Turnstile();

  constructor(engine: Engine, backend: Backend<"state">, config: StateWorkerConfig) {
    const { name, adapter } = backend;
    const { transactional } = adapter;
    this.config = config;
    this.store = transactional
      ? new TransactionalStore(engine, backend, transactional, config)
      : new PlainStore(engine, backend);
    this.backend = backend;
    this.reachability = new Reachability(backend, engine.log);
    this.bindings = new Bindings({
      engine,
      backend: { name, adapter: this.store.outbox },
      offlineRetentionMs: config.offline_retention,
      owns: isRuled,
      retract: (inbox) => retractRule(this.store, inbox, engine.clock.now()),
      follow: () => this.triggers.follow(),
    });
    this.triggers = new SharedTriggers(engine, this.store, this.bindings, config.offline_retention);
  }

  get isOneOfSeveral(): boolean {
    return this.backend.shard !== undefined;
  }

  asSource(): ShardSource {
    return {
      backend: { name: this.backend.name, adapter: showingParcels(this.store.outbox) },
      bindings: this.bindings,
      bindingKind: "state",
      relayStats: async () => (this.store instanceof TransactionalStore ? this.store.relay.stats() : undefined),
      filterOf: async (inbox) => {
        const rule = await this.store.ruleOf(inbox);
        if (!rule) return undefined;
        const shares = rule.shares?.map((subscription) => bindingIdOf({ ...inbox, subscription }));
        const filter = { scope: rule.scope, key: rule.key, key_prefix: rule.keyPrefix, event_types: rule.eventTypes };
        return shares?.length ? { ...filter, shares } : filter;
      },
    };
  }

  /** Throws `UNSUPPORTED`, naming `feature`, for an adapter with only the required methods. */
  transactional(feature: string): TransactionalStore {
    if (this.store instanceof TransactionalStore) return this.store;
    throw unsupported(this.backend.name, feature);
  }

  async read<T>(context: CallContext, start: (origin: Origin) => Promise<T>): Promise<T> {
    this.reachability.require();
    const origin = { caller: context.caller, headers: undefined };
    return context.inOrder("key-read", () => this.#line.pass(undefined, () => start(origin)));
  }

  /** Starts after `precondition` and the trigger registrations before it, and resolves after its sync triggers. */
  async write<T>(
    context: CallContext,
    start: (origin: Origin) => Promise<Applied<T>>,
    outgoing?: readonly NewJob[],
    precondition?: Promise<unknown>,
  ): Promise<T> {
    const { store, bindings } = this;
    this.reachability.require();
    const origin = { caller: context.caller, headers: encodeHeaders(context.trace) };
    const { value, jobs } = await context.inOrder(
      "state-write",
      () =>
        this.#line.pass(precondition?.then(() => bindings.whenCurrent()) ?? bindings.whenCurrent(), () =>
          start(origin),
        ),
      outgoing,
    );
    const syncEvents = jobs.filter((job) => store.rules.isSyncEvent(job));
    if (syncEvents.length > 0) await awaitFirstAttempts(syncEvents, context.caller, store.outbox, bindings);
    return value;
  }

  async serve(inherited?: InheritedParcels): Promise<void> {
    this.bindings.serve();
    void this.reachability.watch();
    if (!(this.store instanceof TransactionalStore)) return;
    await this.store.serve(inherited);
    if (this.isOneOfSeveral) return;
    const { entries } = await this.store.backend.scan(RESERVED.taggedIdempotency, {
      prefix: "",
      limit: 1,
      maxBytes: 1,
    });
    this.mayHaveTaggedRecords = entries.length > 0;
  }

  /** Events in memory have no later start to wait for, so they are delivered for as long as the shutdown lasts. */
  drain(deadline: Promise<void>): Promise<void> {
    const { outbox } = this.store;
    if (!endsWithEngine(outbox.guarantees)) return this.bindings.drain(deadline);
    void deadline.then(() => this.bindings.drain(deadline));
    return untilDelivered(outbox, deadline);
  }

  async close(log: Logger): Promise<void> {
    this.reachability.stop();
    const { outbox } = this.store;
    if (endsWithEngine(outbox.guarantees)) await reportUndelivered(outbox, this.backend.name, log);
    await this.store.close();
  }
}
