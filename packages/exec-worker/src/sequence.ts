import type { Engine } from "@iii-ts/core";
import { deferred, settlesWithin } from "@iii-ts/core/protocol";
import type { ExecConfig } from "./config.ts";
import { commandEnvironment } from "./environment.ts";
import { ProcessGroup } from "./process-group.ts";

const FIRST_BACKOFF_MS = 250;
/** A run that lasts this long also starts the backoff afresh. */
const LONGEST_BACKOFF_MS = 30_000;

/** One pass through the command lines. Each is run until it exits with 0, and then the next starts. */
export class Sequence {
  readonly #engine: Engine;
  readonly #config: ExecConfig;
  readonly #stopRequest = deferred<undefined>();
  readonly #ended: Promise<unknown>;
  /** With the line of each. A line that succeeded may have left processes in the background. */
  readonly #groups = new Map<ProcessGroup, string>();
  #isStopping = false;

  constructor(engine: Engine, config: ExecConfig) {
    this.#engine = engine;
    this.#config = config;
    this.#ended = this.#run();
  }

  /** Resolves once none of its processes is left. */
  async stop(): Promise<void> {
    this.#isStopping = true;
    this.#stopRequest.resolve(undefined);
    await this.#ended;
  }

  get #mayStart(): boolean {
    return !this.#isStopping && !this.#engine.lifecycle.isShuttingDown;
  }

  async #run(): Promise<void> {
    for (const line of this.#config.exec) await this.#runUntilSuccess(line);
    await this.#stopRequest.promise;
    await Promise.all([...this.#groups.keys()].map((group) => this.#end(group)));
  }

  async #runUntilSuccess(line: string): Promise<void> {
    const { log, clock } = this.#engine;
    for (let backoffMs = 0; this.#mayStart; await settlesWithin(this.#stopRequest.promise, backoffMs, clock)) {
      log.info({ command: line }, "Running a command");
      const startedAt = clock.now();
      const group = new ProcessGroup(line, commandEnvironment(this.#engine), this.#config.stop_timeout_ms);
      this.#groups.set(group, line);
      const error = await Promise.race([group.failure, this.#stopRequest.promise]);
      if (error === undefined || !this.#mayStart) return;
      if (clock.now() - startedAt >= LONGEST_BACKOFF_MS) backoffMs = 0;
      backoffMs = Math.min(backoffMs * 2 || FIRST_BACKOFF_MS, LONGEST_BACKOFF_MS);
      log.error({ command: line, error, backoff_ms: backoffMs }, "A command failed, and will run again");
      await this.#end(group);
    }
  }

  async #end(group: ProcessGroup): Promise<void> {
    const fields = { command: this.#groups.get(group), stop_timeout_ms: this.#config.stop_timeout_ms };
    this.#groups.delete(group);
    if (!(await group.stop())) this.#engine.log.warn(fields, "A command still had processes, which got SIGKILL");
  }
}
