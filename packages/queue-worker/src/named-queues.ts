import {
  DEAD_TWIN_SUFFIX,
  type Engine,
  ignore,
  JobRunner,
  keepTrying,
  messageOf,
  type Queue,
  type QueueBackend,
  repeat,
  throttledWarnings,
} from "@iii-ts/core";
import type { QueueSettings } from "./config.ts";

/** How soon this engine starts on a queue that another engine enqueued to first. */
const DISCOVERY_MS = 1000;

export interface NamedQueuesOptions {
  engine: Engine;
  backend: QueueBackend;
  owns(queue: string): boolean;
  settingsOf(queue: string): QueueSettings;
}

/** Keeps a runner on every queue in the backend, also on one that is no longer declared, so no job is stranded. */
export class NamedQueues {
  readonly #options: NamedQueuesOptions;
  readonly #runners = new Map<string, JobRunner>();
  #stopDiscovering: () => void = ignore;

  constructor(options: NamedQueuesOptions) {
    this.#options = options;
  }

  inboxes(): Queue[] {
    return [...this.#runners.keys()].map((queue) => ({ queue }));
  }

  async serve(declared: readonly string[]): Promise<void> {
    for (const queue of declared) this.run(queue);
    await this.#discover();
    const warn = throttledWarnings(this.#options.engine.log);
    if (this.#options.backend.adapter.guarantees?.shared)
      this.#stopDiscovering = repeat(
        DISCOVERY_MS,
        () => this.#discover(),
        (error) => warn({ error: messageOf(error) }, "Looking for new queues failed, and will be tried again"),
      );
  }

  /** Does nothing if the queue is already running. */
  run(queue: string): void {
    const { engine, backend, settingsOf } = this.#options;
    if (this.#runners.has(queue)) return;
    const runner = new JobRunner({ engine, backend, inbox: { queue } });
    this.#runners.set(queue, runner);
    void keepTrying(
      () => runner.open({ policy: settingsOf(queue) }),
      () => !engine.lifecycle.isShuttingDown,
      (error) => engine.log.warn({ queue, error: messageOf(error) }, "A queue waits for the backend"),
    );
  }

  async drain(deadline: Promise<void>): Promise<void> {
    this.#stopDiscovering();
    await Promise.all([...this.#runners.values()].map((runner) => runner.drain(deadline)));
  }

  async #discover(): Promise<void> {
    const { backend, owns } = this.#options;
    for (const inbox of (await backend.adapter.inspect?.inboxes()) ?? []) {
      if ("queue" in inbox && owns(inbox.queue) && !isDeadTwin(backend, inbox.queue)) this.run(inbox.queue);
    }
  }
}

/** Such a queue runs only if the config declares it, which is how its jobs are redriven. */
export function isDeadTwin({ adapter }: QueueBackend, queue: string): boolean {
  return !adapter.deadLetters && queue.endsWith(DEAD_TWIN_SUFFIX);
}
