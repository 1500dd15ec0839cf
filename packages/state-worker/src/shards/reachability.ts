import { setTimeout as sleep } from "node:timers/promises";
import { type Logger, notApplied } from "@iii-ts/core";
import { describeShard } from "@iii-ts/core/adapter";
import { messageOf } from "@iii-ts/core/protocol";
import { type Backend, RESERVED_SCOPE_PREFIX } from "@iii-ts/core/worker";

const PROBE_MS = { whileUp: 1000, whileDown: 50 };

/**
 * Notices that one shard of several is down, which leaves the engine ready. Calls on it then fail at once. If each
 * waited for its timeout, they would fill their workers' connections, and hold up the calls on the other shards.
 */
export class Reachability {
  readonly #backend: Backend<"state">;
  readonly #log: Logger;
  #outage: string | undefined;
  #isStopped = false;

  constructor(backend: Backend<"state">, log: Logger) {
    this.#backend = backend;
    this.#log = log;
  }

  /** Throws `NOT_APPLIED` while the shard is down. */
  require(): void {
    if (this.#outage) throw notApplied(this.#outage);
  }

  /** Probes until it is stopped. Never rejects. */
  async watch(): Promise<void> {
    const { adapter, shard } = this.#backend;
    if (!shard || !adapter.guarantees?.shared) return;
    const name = `The state's ${describeShard(shard)}`;
    while (!this.#isStopped) {
      const error = await adapter.get(`${RESERVED_SCOPE_PREFIX}probe`, "").then(() => undefined, messageOf);
      if (this.#isStopped) return;
      if (error && !this.#outage)
        this.#log.error(
          { error },
          `${name} cannot be reached. Calls on its scopes fail, and the other shards are served`,
        );
      if (!error && this.#outage) this.#log.info({}, `${name} answers again`);
      this.#outage = error && `${name} cannot be reached. ${error}`;
      await sleep(error ? PROBE_MS.whileDown : PROBE_MS.whileUp, undefined, { ref: false });
    }
  }

  stop(): void {
    this.#isStopped = true;
  }
}
