import type { Engine } from "@iii-ts/core";
import { ProcessGroup } from "@iii-ts/exec-worker";
import { activationIdOf, deferred, ignore, type RecordedError, type RunAddress, settlesWithin } from "@iii-ts/protocol";
import { join } from "shlex";
import type { Connection } from "../client/connection-options.ts";
import { Failure } from "../failure.ts";
import { describeRun } from "./runs.ts";

/** It has no work to finish. */
const STOP_MS = 1000;

/** The user's worker, in a process that is connected to the stand-in. */
export class Build {
  readonly #engine: Engine;
  readonly #process: ProcessGroup;
  readonly #timeoutMs: number;
  readonly #startsBy: number;
  /** Only ever rejects. */
  readonly #ended: Promise<never>;

  constructor(command: readonly string[], standIn: Engine, { token, timeoutMs }: Connection) {
    const [url] = standIn.addresses;
    const env = { ...process.env, III_URL: url, III_CHECK_URL: url, III_TOKEN: token };
    // Standard output is for the result.
    this.#process = new ProcessGroup(`${join([...command])} >&2 </dev/null`, env, STOP_MS);
    this.#engine = standIn;
    this.#timeoutMs = timeoutMs;
    this.#startsBy = performance.now() + timeoutMs;
    this.#ended = this.#process.failure.then((reason = "exit status 0") => {
      throw new Failure(`The command ended (${reason}) before the check did. Give one that runs your worker.`);
    });
    this.#ended.catch(ignore);
  }

  /** Waits for the workflow for as long as the build may still be starting. */
  async has(workflow: string): Promise<boolean> {
    const { functions } = this.#engine;
    const isThere = (): boolean => functions.available.has(activationIdOf(workflow));
    const registered = deferred();
    functions.changes.add(() => void (isThere() && registered.resolve()));
    if (isThere()) return true;
    const outcome = Promise.race([registered.promise, this.#ended]);
    if (await settlesWithin(outcome, Math.max(this.#startsBy - performance.now(), 0))) await outcome;
    if (this.#engine.sessions.size > 0) return isThere();
    throw new Failure(
      `The command connected no worker within ${this.#timeoutMs} ms. If it starts slowly, raise --timeout-ms.`,
    );
  }

  /** Gives the error with which the run would pause, if it would. */
  async replay(run: RunAddress): Promise<RecordedError | undefined> {
    const reply = this.#engine.call<{ error?: RecordedError }>(activationIdOf(run.workflow), {
      id: run.id,
      check: true,
    });
    if (await settlesWithin(reply, this.#timeoutMs)) return (await reply).error;
    throw new Failure(
      `The replay of the ${describeRun(run)} did not end within ${this.#timeoutMs} ms. Look for an endless loop in the workflow, or raise --timeout-ms.`,
    );
  }

  async stop(): Promise<void> {
    await this.#process.stop();
  }
}
