import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "@iii-ts/core";
import { logFailure } from "@iii-ts/core/adapter";
import { deferred, ignore, recoveryDelayMs } from "@iii-ts/core/protocol";
import { DEADLINE_MS } from "./deadline.ts";
import { type Link, reasonOf } from "./link.ts";
import { Session } from "./session.ts";
import { watchConsumers } from "./watchdog.ts";

export interface SupervisorOptions {
  link: Link;
  log: Logger;
  /** Says in the log what is being consumed. */
  subject: Record<string, unknown>;
  /** Declares what the session needs, since it may have been deleted, and starts its consumers. */
  setUp(session: Session): Promise<void>;
  /** For a session that the others need in order to start, so that it cannot wait its turn among them. */
  isUrgent?: boolean;
  /** While false, a session that has ended is not replaced. */
  isWanted?(): boolean;
}

/** Keeps a session going: whatever ends one, another takes its place. */
export class Supervisor {
  readonly #options: SupervisorOptions;
  readonly #stopped = new AbortController();
  #session: Session | undefined;
  #isRunning = false;
  #fault: unknown;
  #onReady: () => void = ignore;

  constructor(options: SupervisorOptions) {
    this.#options = options;
  }

  /** Resolves once the first session is set up. If the broker takes too long, stops and rejects with the latest fault. */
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

  /** Leaves the present session to its user, and starts no other. */
  stop(): void {
    this.#stopped.abort();
  }

  abort(): void {
    this.stop();
    void this.#session?.abort();
  }

  #isWanted(): boolean {
    return !this.#stopped.signal.aborted && (this.#options.isWanted?.() ?? true);
  }

  /** Gives nothing once stopped. */
  async #open(): Promise<Session | undefined> {
    const { link, setUp } = this.#options;
    const { signal } = this.#stopped;
    if (signal.aborted) return undefined;
    const report = logFailure(
      this.#options.log,
      "Moving a job on RabbitMQ failed, and will be tried again",
      this.#options.subject,
    );
    const session = new Session(await link.openChannel(), report);
    this.#session = session;
    link.sessions.add(session);
    session.onEnd(() => link.sessions.delete(session));
    if (signal.aborted) return void session.abort();
    await setUp(session);
    link.lastSetUpAt = performance.now();
    return session;
  }

  async #run(): Promise<void> {
    const { link, log, subject, isUrgent } = this.#options;
    const { signal } = this.#stopped;
    this.#isRunning = true;
    let failures = 0;
    while (this.#isWanted()) {
      try {
        const session = await (isUrgent ? this.#open() : link.inTurn(() => this.#open()));
        if (!session) return;
        if (failures > 0) log.info(subject, "Consuming from RabbitMQ again");
        failures = 0;
        this.#onReady();
        watchConsumers(session);
        const fault = await session.ended;
        if (fault) throw fault;
      } catch (error) {
        void this.#session?.abort();
        if (signal.aborted) return;
        this.#fault = error;
        if (++failures === 1) log.warn({ ...subject, error: reasonOf(error) }, "Deliveries wait for RabbitMQ");
        await sleep(recoveryDelayMs(failures), undefined, { signal }).catch(ignore);
      }
    }
    this.#isRunning = false;
  }
}
