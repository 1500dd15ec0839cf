import {
  type CallContext,
  ConfigError,
  type Engine,
  EngineError,
  type FullQueueAdapter,
  type JsonObject,
  type JsonText,
  type Key,
  type NewJob,
  type ScanRequest,
  type Subscription,
  type TraceContext,
  z,
} from "@iii-ts/core";
import { checkName, encodeValue, LIMITS, MIB } from "@iii-ts/core/protocol";
import { NO_TRACE, newJobId, optional, parseRequest } from "@iii-ts/core/worker";
import {
  addJobSource,
  Bindings,
  type CommonPolicy,
  type JobSource,
  offlineRetention,
  policySettings,
  producerOf,
  subscriptionFor,
} from "@iii-ts/jobs";
import { type Declaration, declareRecords, scopeOf, splitTag } from "./declarations.ts";
import type { Applied, AppliedWith, Mutation, MutationWith } from "./mutation.ts";
import { type KeptStore, type RecordPage, STORE_SERVICE, type StoreService } from "./service.ts";

const PAGE_RECORDS = 1000;
const policySchema = z.object(policySettings);
const jobOptions = z.object({ runAt: optional(z.int().min(0)), group: optional(z.string()) });

export interface DurableStoreOptions extends Declaration, Pick<JobSource, "filterOf" | "reviewFaults" | "whyKept"> {
  kind: string;
  /** How long an inbox collects while no trigger holds it. The default is that of `offline_retention`. */
  offlineRetentionMs?: number;
  /** Runs when an inbox has stopped collecting, to remove what the worker keeps about it. */
  retract?(inbox: Subscription): Promise<void>;
}

/**
 * One worker's records, inboxes and outgoing jobs, which a mutation commits together. A timer is a job with `runAt`.
 * Make it in the worker's `create`, and use it from `serve` on.
 */
export class DurableStore {
  readonly #engine: Engine;
  readonly #options: DurableStoreOptions;
  readonly #scope: string;
  /** Starts the names of its inboxes. */
  readonly #topicPrefix: string;
  #bindings: Bindings | undefined;

  /** `declared` is for `under`. */
  constructor(engine: Engine, options: DurableStoreOptions, declared?: DurableStore) {
    if (!declared) declareRecords(engine, options);
    const suffix = declared ? `{${options.tag}}` : "";
    this.#scope = scopeOf(options) + suffix;
    this.#topicPrefix = `${options.kind}${suffix}:`;
    this.#engine = engine;
    this.#options = options;
  }

  /** For the worker's `check`: refuses a config that cannot have such a store. */
  check(): void {
    const backends = this.#engine.plannedBackends.filter(({ kind }) => kind === "state");
    if (backends.every(({ lacks }) => lacks?.includes("transactional"))) throw this.#missing();
  }

  keyOf(id: string): Key {
    checkName("key", id, LIMITS.keyBytes);
    return { scope: this.#scope, key: id };
  }

  /** Resolves once the mutation is durable. It may also touch the users' state, whose triggers then fire. */
  async submit<T>(mutation: Mutation<T>): Promise<Applied<T>> {
    const store = this.#store;
    this.#checkScopes(mutation.keys);
    return store.submit(mutation);
  }

  /** As `submit`, in one commit with a caller's request as `state::transaction` takes it. */
  async submitWith<T>(request: unknown, context: CallContext, mutation: MutationWith<T>): Promise<AppliedWith<T>> {
    const transaction = this.#service.prepare(request, context, this.#options.tag);
    this.#checkScopes([...transaction.keys, ...mutation.keys]);
    return transaction.commit(mutation);
  }

  /**
   * Gives a function's state trigger an event with a key's present value and this metadata, in its place among the
   * key's changes. The events after it are exactly those of later changes.
   */
  mark(key: Key, functionId: string, metadata: JsonObject): Promise<void> {
    return this.#service.mark(key, functionId, metadata);
  }

  /**
   * More records and inboxes of the same worker, apart from these, in the shard of `tag`. Call it once for each tag,
   * and drain each. A tag has letters, digits, dots and hyphens.
   */
  under(tag: string): DurableStore {
    if (!/^[\w.-]+$/.test(tag)) throw new TypeError("A tag may have only letters, digits, dots and hyphens.");
    return new DurableStore(this.#engine, { ...this.#options, tag }, this);
  }

  /** One page of the records, in key order. */
  scan(request: ScanRequest): Promise<RecordPage> {
    return this.#store.scan(this.#scope, request);
  }

  /** Up to `limit` records at a time, in key order. */
  async *pages(prefix: string, limit = PAGE_RECORDS): AsyncGenerator<RecordPage["entries"]> {
    let after: string | undefined;
    do {
      const page = await this.scan({ prefix, after, limit, maxBytes: MIB });
      yield page.entries;
      after = page.after;
    } while (after !== undefined);
  }

  /** In key order. */
  list(prefix = ""): AsyncIterable<{ key: string; value: JsonText }> {
    return this.#store.list(this.#scope, prefix);
  }

  /** Holds the inboxes. */
  get outbox(): FullQueueAdapter {
    return this.#store.outbox;
  }

  /** The same function and `filter` name the same inbox on every engine. */
  inboxOf(functionId: string, filter: readonly unknown[] = []): Subscription {
    return subscriptionFor(this.#topicPrefix + functionId, functionId, filter);
  }

  /** For the worker's `serve`, unless it calls `run`: shows the stored inboxes to operators. */
  serve(): void {
    void this.bindings;
  }

  /** Runs the inboxes of a worker that has a trigger type. A trigger may arrive before that worker's `serve`. */
  get bindings(): Bindings {
    if (this.#bindings) return this.#bindings;
    const {
      kind,
      filterOf,
      reviewFaults,
      whyKept,
      retract,
      offlineRetentionMs = offlineRetention.parse(undefined),
    } = this.#options;
    const backend = { name: this.#store.adapterName, adapter: this.outbox };
    const owns = (topic: string): boolean => topic.startsWith(this.#topicPrefix);
    const bindings = new Bindings({ engine: this.#engine, backend, offlineRetentionMs, owns, retract });
    bindings.serve();
    addJobSource(this.#engine, { backend, bindings, bindingKind: kind, filterOf, reviewFaults, whyKept });
    this.#bindings = bindings;
    return bindings;
  }

  /** Calls a function with each job of `inboxOf(functionId)`, with retries and dead letters, while the engine runs. */
  run(functionId: string, policy: Partial<CommonPolicy> = {}): Promise<void> {
    const inbox = this.inboxOf(functionId);
    const holder = { id: inbox.subscription, trigger_type: this.#options.kind, function_id: functionId, config: {} };
    const plan = { inbox, policy: parseRequest(policySchema, policy), target: { functionId } };
    return this.bindings.hold({ ...holder, owner: this.#engine.local }, plan);
  }

  /** For `draft.enqueue`: a job for one of the worker's own inboxes. */
  ownJob(to: Subscription, payload: unknown, options: Pick<NewJob, "runAt" | "group"> = {}): NewJob {
    const { runAt, group } = parseRequest(jobOptions, options);
    checkName("group", group ?? "");
    return {
      to,
      id: newJobId(),
      body: encodeValue(payload ?? null, LIMITS.valueBytes, "the limit"),
      enqueuedAt: this.#engine.clock.now(),
      runAt,
      group,
    };
  }

  /** For `draft.enqueue`: a job for a named queue, from a request as `engine::queue::enqueue` takes it. */
  queueJob(request: unknown, trace: TraceContext = NO_TRACE): NewJob {
    return producerOf(this.#engine).prepareJob(request, trace);
  }

  /** For `draft.enqueue`: a message for a topic, from a request as `iii::durable::publish` takes it. */
  message(request: unknown, trace: TraceContext = NO_TRACE): NewJob {
    return producerOf(this.#engine).prepareMessage(request, trace);
  }

  /** For the worker's `drain`. */
  async drain(deadline: Promise<void>): Promise<void> {
    await this.#bindings?.drain(deadline);
  }

  #checkScopes(keys: readonly Key[]): void {
    const { worker, tag } = this.#options;
    for (const { scope } of keys) {
      if (scope === this.#scope || this.#service.holds(scope, tag)) continue;
      if (splitTag(scope)[0] === scopeOf(this.#options) && !this.#service.isSharded()) continue;
      throw new EngineError(
        "UNSUPPORTED",
        `The scope ${JSON.stringify(scope)} cannot commit with the records of ${worker}. Use a scope of the iii-state entry that has them. If that entry has shards, ${tag ? `put {${tag}} in the scope's name` : `give ${worker} a tag, and put it in braces in the scope's name`}.`,
      );
    }
  }

  get #service(): StoreService {
    const service = this.#engine.services.find(STORE_SERVICE);
    if (service) return service;
    throw this.#missing();
  }

  get #store(): KeptStore {
    const store = this.#service.store(this.#options.tag);
    if (store) return store;
    throw this.#missing();
  }

  #missing(): ConfigError {
    const { worker, records } = this.#options;
    return new ConfigError(
      [],
      `UNSUPPORTED: ${worker} keeps its ${records} with state. List an iii-state whose adapter has transactions, such as file.`,
    );
  }
}
