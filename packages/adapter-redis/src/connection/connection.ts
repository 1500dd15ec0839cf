import { setTimeout as sleep } from "node:timers/promises";
import { type Logger, notApplied, settlesWithin } from "@iii-ts/core";
import { locationOf, type RedisConfig } from "../config.ts";
import type { Script } from "../scripts.ts";
import { type Client, isCluster } from "./client.ts";
import { onFailure } from "./connect.ts";
import { isRefusedWith, isReplyError, isScriptFault, reasonOf } from "./failures.ts";

/** Every script answers with the server's time first. */
export type Reply = [serverNow: number, ...rest: unknown[]];

/** Runs scripts against deadlines, which are times of `performance.now()`. */
export class Connection {
  readonly client: Client;
  readonly timeoutMs: number;
  isClosed = false;
  /** When this engine last found Redis unreachable. */
  lastFailedAt = -Infinity;
  readonly #location: string;
  /** Errs low, by the time that a reply took to arrive, so that the server never sees a deadline as later. */
  #serverClockOffset = 0;
  #linkFailure: unknown;

  constructor(client: Client, config: RedisConfig, log: Logger) {
    this.client = client;
    this.timeoutMs = config.call_timeout_ms;
    const location = locationOf(config);
    this.#location = location;
    onFailure(client, (error) => {
      this.#linkFailure = error;
    });
    let isDown = false;
    client.on("reconnecting", () => {
      if (!isDown) log.warn({ location }, "Lost the connection to Redis");
      isDown = true;
      this.lastFailedAt = performance.now();
    });
    client.on("ready", () => {
      if (isDown) log.info({ location }, "Connected to Redis again");
      isDown = false;
      this.#linkFailure = undefined;
    });
  }

  toServerTime(deadline: number): number {
    return Math.floor(deadline + this.#serverClockOffset);
  }

  /** One try. */
  async run(script: Script, keys: readonly string[], args: readonly string[], deadline: number): Promise<Reply> {
    const reply = await this.#before(deadline, this.#evaluate(script, keys.concat(args), keys.length));
    this.#serverClockOffset = reply[0] - performance.now();
    return reply;
  }

  /** For a script that is safe to repeat. */
  runPatiently(script: Script, keys: readonly string[], args: readonly string[]): Promise<Reply> {
    return this.#retry((deadline) => this.run(script, keys, args, deadline));
  }

  /** For a command that changes nothing. */
  read<T>(command: (client: Client) => Promise<T>): Promise<T> {
    return this.#retry((deadline) => this.#before(deadline, command(this.client)));
  }

  /** The pause between two tries. */
  async recover(failures: number, deadline: number): Promise<void> {
    this.lastFailedAt = performance.now();
    // Only a failure shows that a shard has a new master.
    if (isCluster(this.client) && this.client.status === "ready") this.client.refreshSlotsCache();
    if (!this.isClosed) await sleep(Math.max(Math.min(5 * failures, 50, deadline - performance.now()), 0));
  }

  explain(error: unknown): string {
    if (this.isClosed) return "The Redis adapter was closed.";
    if (isReplyError(error)) return `Redis at ${this.#location} answered: ${reasonOf(error)}.`;
    const reason = this.#linkFailure ? ` (${reasonOf(this.#linkFailure)})` : "";
    return `Redis at ${this.#location} did not answer within ${this.timeoutMs} ms${reason}.`;
  }

  close(): void {
    this.isClosed = true;
    this.client.disconnect();
  }

  async #retry<T>(attempt: (deadline: number) => Promise<T>): Promise<T> {
    const deadline = performance.now() + this.timeoutMs;
    for (let failures = 1; ; failures++) {
      try {
        return await attempt(deadline);
      } catch (error) {
        if (isScriptFault(error)) throw notApplied(this.explain(error));
        await this.recover(failures, deadline);
        if (this.isClosed || performance.now() >= deadline) throw notApplied(this.explain(error));
      }
    }
  }

  async #before<T>(deadline: number, work: Promise<T>): Promise<T> {
    // Rounded up, because the deadline has to be past on the server before anyone is told so.
    if (await settlesWithin(work, Math.ceil(deadline - performance.now()) + 1)) return work;
    throw new Error("The deadline passed.");
  }

  async #evaluate({ sha, source }: Script, keysAndArgs: string[], keyCount: number): Promise<Reply> {
    const send = (command: string, script: string): Promise<unknown> =>
      this.client.call(command, [script, String(keyCount)].concat(keysAndArgs));
    try {
      return (await send("evalsha", sha)) as Reply;
    } catch (error) {
      if (!isRefusedWith("NOSCRIPT", error)) throw error;
      return (await send("eval", source)) as Reply;
    }
  }
}
