import {
  Bindings,
  type CommitTimer,
  ConfigError,
  checkPolicy,
  type Engine,
  type JobSource,
  messageOf,
  type NewJob,
  type QueueBackend,
  requireFeature,
  Turnstile,
} from "@iii-ts/core";
import { DEFAULT_QUEUE_SETTINGS, type QueueSettings, type QueueWorkerConfig } from "./config.ts";
import { isDeadTwin, NamedQueues } from "./named-queues.ts";

const DEFAULT_QUEUE = "default";

/** The names that belong to one entry of the worker. */
export interface Share {
  ownsQueue(name: string): boolean;
  ownsTopic(name: string): boolean;
  /** Whether `queues` or `queue_configs` names it. */
  listsQueue(name: string): boolean;
}

function checkSupport(backend: QueueBackend, { queue_configs, subscriber_defaults }: QueueWorkerConfig): void {
  const check = (path: string[], policy: QueueSettings | QueueWorkerConfig["subscriber_defaults"]): void => {
    try {
      checkPolicy(backend, policy);
      if ("priority_field" in policy) requireFeature(backend, "priority");
    } catch (cause) {
      throw new ConfigError(path, `UNSUPPORTED: ${messageOf(cause)}`, { cause });
    }
  };
  for (const [name, queue] of Object.entries(queue_configs)) check(["queue_configs", name], queue);
  check(["subscriber_defaults"], subscriber_defaults);
}

/** One entry of the worker, with its backend open. */
export class Partition {
  readonly backend: QueueBackend;
  readonly config: QueueWorkerConfig;
  readonly subscriptions: Bindings;
  readonly maxPayloadBytes: number;
  readonly #share: Share;
  readonly #declared: ReadonlyMap<string, QueueSettings>;
  readonly #queues: NamedQueues;
  readonly #publishes = new Turnstile();
  readonly #commits: CommitTimer;

  /** Throws a `ConfigError` for a setting that the backend cannot honour. */
  constructor(engine: Engine, backend: QueueBackend, config: QueueWorkerConfig, share: Share) {
    checkSupport(backend, config);
    this.backend = backend;
    this.config = config;
    this.maxPayloadBytes = Math.min(config.max_value_bytes, backend.adapter.limits?.bodyBytes ?? Infinity);
    this.#share = share;
    this.#commits = engine.meters.commitTimer("queue", backend.name);
    this.#declared = new Map(Object.entries(config.queue_configs));
    this.#queues = new NamedQueues({
      engine,
      backend,
      owns: share.ownsQueue,
      settingsOf: (queue) => this.settingsOf(queue),
    });
    this.subscriptions = new Bindings({
      engine,
      backend,
      offlineRetentionMs: config.offline_retention,
      owns: share.ownsTopic,
    });
  }

  get declaredQueues(): string[] {
    return [...new Set([...this.#declared.keys(), DEFAULT_QUEUE])].filter(this.#share.ownsQueue);
  }

  asSource(): JobSource {
    return {
      backend: this.backend,
      bindings: this.subscriptions,
      bindingKind: "topic",
      queues: {
        owns: this.#share.ownsQueue,
        accepts: (queue) => this.accepts(queue),
        inUse: () => this.#queues.inboxes(),
        concurrencyOf: (queue) => this.settingsOf(queue).concurrency,
      },
    };
  }

  /** Once some queues are declared, a misspelt name must not become a new queue with other settings. */
  accepts(queue: string): boolean {
    if (this.#declared.has(queue)) return true;
    if (isDeadTwin(this.backend, queue)) return false;
    return this.#declared.size === 0 || queue === DEFAULT_QUEUE || this.#share.listsQueue(queue);
  }

  settingsOf(queue: string): QueueSettings {
    return this.#declared.get(queue) ?? DEFAULT_QUEUE_SETTINGS;
  }

  /** Messages wait for the subscriptions that are being made, so that those get their copies. */
  submit(jobs: readonly NewJob[]): Promise<string[]> {
    let hasMessages = false;
    for (const { to } of jobs) {
      if ("queue" in to) this.#queues.run(to.queue);
      else hasMessages = true;
    }
    const enqueue = (): Promise<string[]> => this.backend.adapter.enqueue(jobs);
    return hasMessages
      ? this.#publishes.pass(this.subscriptions.whenCurrent(), () => this.#commits.time(enqueue))
      : this.#commits.time(enqueue);
  }

  async serve(): Promise<void> {
    await this.#queues.serve(this.declaredQueues);
    this.subscriptions.serve();
  }

  async drain(deadline: Promise<void>): Promise<void> {
    await Promise.all([this.#queues.drain(deadline), this.subscriptions.drain(deadline)]);
  }
}
