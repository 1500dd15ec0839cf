import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "@iii-ts/core";
import { logFailure } from "@iii-ts/core/adapter";
import { deferred, ignore, recoveryDelayMs } from "@iii-ts/core/protocol";
import { ConsumerChannel } from "./consumer-channel.ts";
import { DEADLINE_MS } from "./deadline.ts";
import { type Link, reasonOf } from "./link.ts";
import { watchConsumers } from "./watchdog.ts";

export interface SupervisorOptions {
  link: Link;
  log: Logger;
  /** Says in the log what is being consumed. */
  subject: Record<string, unknown>;
  /** Declares what the channel needs, since it may have been deleted, and starts its consumers. */
  setUp(channel: ConsumerChannel): Promise<void>;
  /** For a channel that the others need in order to start, so that it cannot wait its turn among them. */
  isUrgent?: boolean;
  /** While false, a channel that has ended is not replaced. */
  isWanted?(): boolean;
}

/** Keeps a channel open: whatever ends one, another takes its place. */
export class Supervisor {
  readonly #options: SupervisorOptions;
  readonly #stopped = new AbortController();
  #channel: ConsumerChannel | undefined;
  #isRunning = false;
  #fault: unknown;
  #onReady: () => void = ignore;

  constructor(options: SupervisorOptions) {
    this.#options = options;
  }

  /** Resolves once the first channel is set up. If the broker takes too long, stops and rejects with the latest fault. */
  start(): Promise<void> {
    const ready = deferred();
    const timer = setTimeout(() => {
      const isLineMoving = performance.now() - this.#options.link.lastSetUpAt < DEADLINE_MS;
      if (isLineMoving && this.#fault === undefined) return void timer.refresh();
      this.#fault ??= new Error(`no answer within ${DEADLINE_MS} ms`);
      this.abort();
    }, DEADLINE_MS);
    this.#onReady = ready.resolve;
    this.#stopped.signal.addEventListener("abort", () => ready.reject(this.#fault ?? new Error("it was stopped")));
    this.wake();
    return ready.promise.finally(() => clearTimeout(timer));
  }

  /** To be called when `isWanted` may have become true. */
  wake(): void {
    if (!this.#isRunning && this.#isWanted()) void this.#run();
  }

  /** Leaves the present channel to its user, and starts no other. */
  stop(): void {
    this.#stopped.abort();
  }

  abort(): void {
    this.stop();
    void this.#channel?.abort();
  }

  #isWanted(): boolean {
    return !this.#stopped.signal.aborted && (this.#options.isWanted?.() ?? true);
  }

  /** Gives nothing once stopped. */
  async #open(): Promise<ConsumerChannel | undefined> {
    const { link, setUp } = this.#options;
    const { signal } = this.#stopped;
    if (signal.aborted) return undefined;
    const report = logFailure(
      this.#options.log,
      "Moving a job on RabbitMQ failed, and will be tried again",
      this.#options.subject,
    );
    const channel = new ConsumerChannel(await link.openChannel(), report);
    this.#channel = channel;
    link.channels.add(channel);
    channel.onEnd.add(() => link.channels.delete(channel));
    if (signal.aborted) return void channel.abort();
    await setUp(channel);
    link.lastSetUpAt = performance.now();
    return channel;
  }

  async #run(): Promise<void> {
    const { link, log, subject, isUrgent } = this.#options;
    const { signal } = this.#stopped;
    this.#isRunning = true;
    let failures = 0;
    while (this.#isWanted()) {
      try {
        const channel = await (isUrgent ? this.#open() : link.inTurn(() => this.#open()));
        if (!channel) return;
        if (failures > 0) log.info(subject, "Consuming from RabbitMQ again");
        failures = 0;
        this.#onReady();
        watchConsumers(channel);
        const fault = await channel.ended;
        if (fault) throw fault;
      } catch (error) {
        void this.#channel?.abort();
        if (signal.aborted) return;
        this.#fault = error;
        if (++failures === 1) log.warn({ ...subject, error: reasonOf(error) }, "Deliveries wait for RabbitMQ");
        await sleep(recoveryDelayMs(failures), undefined, { signal }).catch(ignore);
      }
    }
    this.#isRunning = false;
  }
}
