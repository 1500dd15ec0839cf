import { type Clock, ConfigError, type Engine, type NewJob, type Receipts } from "@iii-ts/core";
import { messageOf } from "@iii-ts/core/protocol";
import { type CommitTimer, type QueueBackend, requireFeature, Turnstile } from "@iii-ts/core/worker";
import { Bindings, checkPolicy, DEFAULT_POLICY, type JobPolicy, type JobSource } from "@iii-ts/jobs";
import type { QueueSettings, QueueWorkerConfig } from "./config.ts";
import { regrouped } from "./grouping/group-names.ts";
import { isDeadTwin, NamedQueues } from "./serving/named-queues.ts";
import { Upkeep } from "./serving/upkeep.ts";
import { isPattern } from "./settings/declarations.ts";
import { QueueRecords, recordsInState } from "./settings/queue-records.ts";
import { SettingsInForce } from "./settings/settings-in-force.ts";
import { Subscribers } from "./subscribers.ts";

const DEFAULT_QUEUE = "default";

/** The names that belong to one entry of the worker. */
export interface OwnedNames {
  ownsQueue(name: string): boolean;
  ownsTopic(name: string): boolean;
  /** Whether `queues` or `queue_configs` names it. */
  listsQueue(name: string): boolean;
}

function hasGroupOrKey({ group, limitKey }: NewJob): boolean {
  return (group ?? limitKey) !== undefined;
}

/** Throws a `ConfigError` for a setting that the backend cannot honour. */
export function checkSupport(backend: QueueBackend, { queue_configs, subscriber_defaults }: QueueWorkerConfig): void {
  const check = (path: string[], policy: QueueSettings | JobPolicy): void => {
    try {
      checkPolicy(backend, policy);
      if ("priority_field" in policy) requireFeature(backend, "priority");
    } catch (cause) {
      throw new ConfigError(path, `UNSUPPORTED: ${messageOf(cause)}`, { cause });
    }
  };
  for (const [name, queue] of Object.entries(queue_configs)) check(["queue_configs", name], queue);
  check(["subscriber_defaults"], subscriber_defaults ?? DEFAULT_POLICY);
}

/** One entry of the worker, with its backend open. */
export class QueueEntry {
  readonly backend: QueueBackend;
  readonly clock: Clock;
  readonly config: QueueWorkerConfig;
  readonly bindings: Bindings;
  /** Holds the subscribers. On an adapter that cannot list its inboxes, each has one of its own. */
  readonly holder: Pick<Bindings, "hold" | "release">;
  readonly settings: SettingsInForce;
  readonly upkeep: Upkeep;
  readonly #names: OwnedNames;
  readonly #queues: NamedQueues;
  readonly #entrance = new Turnstile();
  readonly #line = new Turnstile();
  readonly #commits: CommitTimer;

  /** Throws a `ConfigError` for a setting that the backend cannot honour. */
  constructor(engine: Engine, backend: QueueBackend, config: QueueWorkerConfig, names: OwnedNames) {
    checkSupport(backend, config);
    this.backend = backend;
    this.clock = engine.clock;
    this.config = config;
    this.#names = names;
    this.#commits = engine.meters.commitTimer("queue", backend.name);
    const records = new QueueRecords(backend.adapter.records ?? recordsInState(engine));
    this.settings = new SettingsInForce(config, records, engine.log, backend.adapter.guarantees?.shared ?? false);
    const site = { engine, backend, records, settings: this.settings };
    this.#queues = new NamedQueues(site, names.ownsQueue);
    this.upkeep = new Upkeep(site, this.#queues);
    const { inspect } = backend.adapter;
    this.bindings = new Bindings({
      engine,
      backend,
      offlineRetentionMs: config.offline_retention,
      owns: names.ownsTopic,
      retract: async (inbox) => subscribers?.retract(inbox),
      follow: async () => subscribers?.follow(),
    });
    const subscribers: Subscribers | undefined = inspect && new Subscribers(engine, backend, this.bindings);
    this.holder = subscribers ?? this.bindings;
  }

  get declaredQueues(): string[] {
    return [...new Set([...this.settings.inFile.byName.keys(), DEFAULT_QUEUE])].filter(this.#names.ownsQueue);
  }

  asSource(): JobSource {
    return {
      backend: this.backend,
      bindings: this.bindings,
      bindingKind: "topic",
      queues: {
        owns: this.#names.ownsQueue,
        accepts: (queue) => this.accepts(queue),
        inUse: () => this.#queues.inboxes(),
        isResting: (queue) => this.#queues.isResting(queue),
        concurrencyOf: (queue) => this.settings.of(queue).concurrency,
      },
    };
  }

  /** Once some queues are declared, a misspelt name must not become a new queue with other settings. */
  accepts(queue: string): boolean {
    const { byName } = this.settings.inFile;
    if (byName.has(queue)) return true;
    if (isDeadTwin(this.backend, queue)) return false;
    return (
      byName.size === 0 || queue === DEFAULT_QUEUE || this.settings.isDeclared(queue) || this.#names.listsQueue(queue)
    );
  }

  /** For a job that the backend stores by itself: gets its queue ready to run it. */
  expect(job: NewJob): NewJob {
    if ("queue" in job.to) void this.#queues.expect(job.to.queue, job);
    return job;
  }

  regrouped(job: NewJob): NewJob {
    return "queue" in job.to ? regrouped(job, this.settings.of(job.to.queue)) : job;
  }

  /** Jobs with a group or a key wait for the settings if those are in doubt, as after an outage. */
  submit(jobs: readonly NewJob[]): Promise<Receipts> {
    if (!this.upkeep.isDeclared) return this.upkeep.declare().then(() => this.submit(jobs));
    const reading = jobs.some(hasGroupOrKey) ? this.upkeep.readIfStale() : undefined;
    return this.#entrance.pass(reading, () => this.#store(reading ? jobs.map((job) => this.regrouped(job)) : jobs));
  }

  /** Messages wait for the subscriptions that are being made, so that those get their copies. */
  #store(jobs: readonly NewJob[]): Promise<Receipts> {
    let hasMessages = false;
    const waits: Promise<void>[] = [];
    for (const job of jobs) {
      const recorded = "queue" in job.to ? this.#queues.expect(job.to.queue, job) : undefined;
      if (recorded) waits.push(recorded);
      hasMessages ||= "topic" in job.to;
    }
    const enqueue = (): Promise<Receipts> => this.#commits.time(() => this.backend.adapter.enqueue(jobs));
    // A job waits in line only where one before it may be waiting for its queue's record.
    if (!hasMessages && !this.#queues.needsRecords) return enqueue();
    const current = hasMessages ? this.bindings.whenCurrent() : undefined;
    return this.#line.pass(waits.length > 0 ? Promise.all([current, ...waits]) : current, enqueue);
  }

  async serve(): Promise<void> {
    await this.upkeep.declare();
    await this.#queues.serve(this.declaredQueues.filter((name) => !isPattern(name)));
    this.bindings.serve();
    this.upkeep.start();
  }

  async drain(deadline: Promise<void>): Promise<void> {
    this.upkeep.stop();
    await Promise.all([this.#queues.drain(deadline), this.bindings.drain(deadline)]);
  }
}
