import { setTimeout as sleep } from "node:timers/promises";
import { type Clock, deferred, messageOf, settlesWithin } from "@iii-ts/protocol";
import { underPath } from "../config/config-error.ts";
import { Listeners } from "../flow/listeners.ts";
import type { Logger } from "../observe/logger.ts";
import { logJumps } from "../timing/log-jumps.ts";
import type { Worker } from "./worker-registry.ts";

/** After the drain, for the workers' `finish`, and for storing the releases of the jobs that were cut short. */
const FINISH_MS = 1000;
const IDLE_CHECK_MS = 5;

/** Takes the engine's workers through their phases. */
export class Lifecycle {
  readonly workers: { name: string; worker: Worker }[] = [];
  /** Fires at shutdown once no job is running, or its timeout has passed. Calls that only wait must end now. */
  readonly drained = new Listeners();
  readonly #log: Logger;
  readonly #clock: Clock;
  readonly #timeoutMs: number;
  readonly #isBusy: () => boolean;
  #phase: "starting" | "serving" | "draining" | "stopped" = "starting";
  #stopLoggingJumps: (() => void) | undefined;
  #stopped: Promise<void> | undefined;

  constructor(log: Logger, clock: Clock, timeoutMs: number, isBusy: () => boolean) {
    this.#log = log;
    this.#clock = clock;
    this.#timeoutMs = timeoutMs;
    this.#isBusy = isBusy;
  }

  get phase(): "starting" | "serving" | "draining" | "stopped" {
    return this.#phase;
  }

  get isShuttingDown(): boolean {
    return this.#phase === "draining" || this.#phase === "stopped";
  }

  /** A failure leaves nothing open. */
  async start(): Promise<void> {
    this.#stopLoggingJumps = logJumps(this.#clock, this.#log);
    try {
      for (const step of ["start", "serve"] as const) {
        for (const [index, { worker }] of this.workers.entries()) {
          await underPath(["workers", index, "config"], () => worker[step]?.());
        }
      }
      this.#phase = "serving";
    } catch (error) {
      await this.shutdown();
      throw error;
    }
  }

  shutdown(): Promise<void> {
    this.#stopped ??= this.#drainThenStop();
    return this.#stopped;
  }

  async #drainThenStop(): Promise<void> {
    this.#phase = "draining";
    const deadline = deferred();
    const drained = Promise.all(
      this.workers.map(({ name, worker }) => this.#attempt(name, () => worker.drain?.(deadline.promise))),
    );
    const isOnTime = await settlesWithin(
      drained.then(() => this.#idle()),
      this.#timeoutMs,
    );
    deadline.resolve();
    if (!isOnTime) {
      this.#log.warn(
        { shutdown_timeout_ms: this.#timeoutMs },
        "Handlers or a backend outlasted the shutdown timeout; unfinished jobs will be taken up elsewhere, or run again",
      );
      this.drained.emit();
    }
    const finished = this.workers.map(({ name, worker }) => this.#attempt(name, () => worker.finish?.()));
    await settlesWithin(Promise.all([drained, ...finished]), FINISH_MS);
    this.#phase = "stopped";
    this.#stopLoggingJumps?.();
    for (const { name, worker } of this.workers.toReversed()) await this.#attempt(name, () => worker.stop?.());
  }

  /** Polled, so that calls pay nothing for it while the engine is serving. */
  async #idle(): Promise<void> {
    while (this.#phase === "draining" && this.#isBusy()) {
      this.drained.emit();
      await sleep(IDLE_CHECK_MS);
    }
  }

  async #attempt(worker: string, step: () => void | Promise<void>): Promise<void> {
    try {
      await step();
    } catch (error) {
      this.#log.error({ worker, error: messageOf(error) }, "A worker failed to shut down cleanly");
    }
  }
}
