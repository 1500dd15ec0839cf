import { setTimeout as sleep } from "node:timers/promises";
import { type Logger, notApplied } from "@iii-ts/core";
import { describeShard, type ShardPlace, UNSHARDED } from "@iii-ts/core/adapter";
import { settlesWithin } from "@iii-ts/core/protocol";
import { locationOf, type RedisConfig } from "../config.ts";
import type { Replication } from "../replication/replication.ts";
import { type Report, reportOf } from "../replication/report.ts";
import { SCRIPTS, type Script } from "../scripts.ts";
import { bytesReadBy, type Client, isCluster } from "../server/client.ts";
import {
  isRefusedWith,
  isReplyError,
  isScriptFault,
  isSlotMoving,
  reasonOf,
  Unreplicated,
} from "../server/failures.ts";
import { parseInfo } from "../server/info.ts";
import { onFailure } from "./connect.ts";
import { Pace } from "./pace.ts";

/** Every script answers with the server's time first. */
export type Reply = [serverNow: number, ...rest: unknown[]];

type Argument = string | Buffer;

/** Runs scripts against deadlines, which are times of `performance.now()`. A reply that is arriving is never late. */
export class Connection {
  readonly client: Client;
  readonly timeoutMs: number;
  readonly pace: Pace;
  isClosed = false;
  /** When this engine last found Redis unreachable. */
  lastFailedAt = -Infinity;
  readonly #replication: Replication | undefined;
  readonly #location: string;
  /** Errs low, by the time that a reply took to arrive, so that the server never sees a deadline as later. */
  #serverClockOffset = 0;
  #linkFailure: unknown;

  constructor(
    client: Client,
    config: RedisConfig,
    log: Logger,
    replication?: Replication,
    shard: ShardPlace = UNSHARDED,
  ) {
    this.client = client;
    this.timeoutMs = config.call_timeout_ms;
    this.pace = new Pace(this.timeoutMs);
    this.#replication = replication;
    const location = locationOf(config) + (shard.count > 1 ? ` for ${describeShard(shard)}` : "");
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

  /** One try. The first key is a hash. */
  async run(script: Script, keys: readonly string[], args: readonly Argument[], deadline: number): Promise<Reply> {
    const reply = await this.#transfer(script, keys, args, deadline);
    if (reply.length === 1) return reply;
    // See answer.lua.
    const info = reply.pop() as string;
    if (!this.#replication?.concerns(info)) return reply;
    const mark = async (): Promise<Report> =>
      reportOf(parseInfo((await this.#evaluate(SCRIPTS.mark, keys.slice(0, 1), [])).pop() as string));
    // A reply that was slow to arrive leaves the replicas their share of the time.
    const replicasDeadline = Math.max(deadline, performance.now() + this.timeoutMs / 2);
    await this.#replication.confirm(reportOf(parseInfo(info)), script.mayWrite, mark, replicasDeadline);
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
    if (error instanceof Unreplicated) {
      return `Redis at ${this.#location} did not confirm that its replicas have the data: ${error.message}.`;
    }
    if (isSlotMoving(error)) {
      return `Redis at ${this.#location} is moving this data's slot to another node. Let the resharding finish.`;
    }
    if (isReplyError(error)) return `Redis at ${this.#location} answered: ${reasonOf(error)}.`;
    const reason = this.#linkFailure ? ` (${reasonOf(this.#linkFailure)})` : "";
    return `Redis at ${this.#location} did not answer within ${this.timeoutMs} ms${reason}.`;
  }

  close(): void {
    this.isClosed = true;
    this.#replication?.close();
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

  async #transfer(
    script: Script,
    keys: readonly string[],
    args: readonly Argument[],
    deadline: number,
  ): Promise<Reply> {
    const [startedAt, readBefore] = [performance.now(), bytesReadBy(this.client)];
    const sent = args.reduce((sum, { length }) => sum + length, 0);
    try {
      const reply = await this.#before(deadline, this.#evaluate(script, keys, args));
      const now = performance.now();
      // A slow reply gives an offset that is far too low, so an earlier one stands unless it is now disproved.
      const [least, most] = [reply[0] - now, reply[0] + 1 - startedAt];
      const isKept = now - startedAt > this.timeoutMs / 5 && this.#serverClockOffset <= most;
      this.#serverClockOffset = isKept ? Math.max(this.#serverClockOffset, least) : least;
      this.pace.observe(sent + bytesReadBy(this.client) - readBefore, now - startedAt);
      return reply;
    } catch (error) {
      if (!isReplyError(error)) this.pace.observeFailure(sent);
      throw error;
    }
  }

  async #before<T>(deadline: number, work: Promise<T>): Promise<T> {
    // Rounded up, because the deadline has to be past on the server before anyone is told so.
    for (let waitMs = Math.ceil(deadline - performance.now()) + 1; ; waitMs = this.timeoutMs / 2) {
      const readBefore = bytesReadBy(this.client);
      if (await settlesWithin(work, waitMs)) return work;
      if (bytesReadBy(this.client) <= readBefore) throw new Error("The deadline passed.");
    }
  }

  async #evaluate({ sha, source }: Script, keys: readonly string[], args: readonly Argument[]): Promise<Reply> {
    const send = (command: string, script: string): Promise<unknown> =>
      this.client.call(command, ([script, String(keys.length)] as Argument[]).concat(keys, args));
    try {
      return (await send("evalsha", sha)) as Reply;
    } catch (error) {
      if (!isRefusedWith("NOSCRIPT", error)) throw error;
      return (await send("eval", source)) as Reply;
    }
  }
}
