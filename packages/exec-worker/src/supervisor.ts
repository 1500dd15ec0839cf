import { setTimeout as sleep } from "node:timers/promises";
import type { Engine, Worker } from "@iii-ts/core";
import type { ExecConfig } from "./config.ts";
import { Sequence } from "./sequence.ts";

/** An editor or a checkout changes several files at once. */
const QUIET_MS = 100;
const START_POLL_MS = 5;

/** Keeps one entry's commands running from the end of the engine's start to the end of its drain. */
export class Supervisor implements Worker {
  readonly #engine: Engine;
  readonly #config: ExecConfig;
  readonly #unwatchers: (() => Promise<void>)[] = [];
  /** Starts and stops follow each other, so that two passes never overlap. */
  #turn: Promise<void> = Promise.resolve();
  #sequence: Sequence | undefined;
  #quietTimer: NodeJS.Timeout | undefined;

  constructor(engine: Engine, config: ExecConfig) {
    this.#engine = engine;
    this.#config = config;
  }

  async serve(): Promise<void> {
    for (const pattern of this.#config.watch) {
      const { watchPattern } = await import("./watch.ts");
      this.#unwatchers.push(await watchPattern(pattern, this.#engine.log, (path) => this.#noteChange(path)));
    }
    this.#restart();
  }

  async drain(): Promise<void> {
    clearTimeout(this.#quietTimer);
    await Promise.all(this.#unwatchers.splice(0).map((unwatch) => unwatch()));
  }

  /** Only now, so that a worker which dies of SIGTERM has finished its jobs, and one that handles it can still call. */
  finish(): Promise<void> {
    return this.stop();
  }

  async stop(): Promise<void> {
    await this.#turn;
    await this.#sequence?.stop();
  }

  #noteChange(path: string): void {
    clearTimeout(this.#quietTimer);
    this.#quietTimer = setTimeout(() => {
      this.#engine.log.info({ path }, "A watched file changed, so the commands start again");
      this.#restart();
    }, QUIET_MS);
  }

  #restart(): void {
    this.#turn = this.#turn.then(async () => {
      // The listener may come later in the config, and a start that fails must run nothing.
      while (this.#engine.lifecycle.phase === "starting") await sleep(START_POLL_MS);
      await this.#sequence?.stop();
      this.#sequence = new Sequence(this.#engine, this.#config);
    });
  }
}
