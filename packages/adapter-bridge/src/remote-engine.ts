import { ConfigError, type Engine, notApplied } from "@iii-ts/core";
import { deferred, ignore, messageOf, settlesWithin } from "@iii-ts/core/protocol";
import { type IIIClient, registerWorker } from "@iii-ts/sdk";
import type { BridgeConfig } from "./config.ts";
import { asAdapterError } from "./failures.ts";
import { LoopFinder } from "./loops.ts";

const CLOSE_WAIT_MS = 500;
const NOT_ITSELF = "An engine cannot be bridged to itself, directly or through others.";

/** The connection to the other engine. Calls reach it in the order made, and only once it is known not to lead back. */
export class RemoteEngine {
  /** Without credentials. */
  readonly location: string;
  readonly #client: IIIClient;
  readonly #loops: LoopFinder;
  readonly #timeoutMs: number;
  readonly #firstAnswer = deferred();
  /** Resolves once the present connection is known to be free of loops. */
  #loopCheck: Promise<void> | undefined;

  constructor(engine: Engine, { bridge_url, token, timeout_ms }: BridgeConfig) {
    const { protocol, host } = new URL(bridge_url);
    this.location = `${protocol}//${host}`;
    this.#timeoutMs = timeout_ms;
    this.#loops = LoopFinder.of(engine);
    this.#client = registerWorker(bridge_url, {
      workerName: "iii-bridge",
      // Never the default, III_TOKEN, which is this engine's own secret.
      token: token ?? "",
      invocationTimeoutMs: timeout_ms,
      shutdownTimeoutMs: CLOSE_WAIT_MS,
      onError: (error) => {
        if (error.code === "CONNECTION_REFUSED") this.#firstAnswer.reject(this.#refusal(error));
        if (engine.lifecycle.phase !== "starting")
          engine.log.warn({ error: error.message }, "The bridge has a problem");
      },
    });
    this.#loops.clients.add(this.#client);
    this.#client.on("connected", () => this.#firstAnswer.resolve());
    this.#client.on("disconnected", ({ cause }) => {
      this.#loopCheck = undefined;
      engine.log.warn({ cause }, "The bridge lost its connection, and is reconnecting");
    });
  }

  /** Rejects, after a bounded wait, unless the other engine can be used. */
  async ready(): Promise<void> {
    if (!(await settlesWithin(this.#firstAnswer.promise, this.#timeoutMs))) {
      throw new ConfigError(
        ["bridge_url"],
        `No engine answered at ${this.location} within ${this.#timeoutMs} ms. Start that one first. ${NOT_ITSELF}`,
      );
    }
    await this.#firstAnswer.promise;
    await this.#checkForLoop().catch((cause) => {
      throw new ConfigError(["bridge_url"], messageOf(cause), { cause });
    });
  }

  close(): Promise<void> {
    this.#loops.clients.delete(this.#client);
    return this.#client.shutdown();
  }

  async call<Result>(access: "read" | "write", function_id: string, payload: object): Promise<Result> {
    await this.#checkForLoop();
    try {
      return await this.#client.trigger({ function_id, payload });
    } catch (error) {
      throw asAdapterError(error, this.location, access === "write");
    }
  }

  /** Only a good answer is kept, because the other engines may be given new configs. */
  #checkForLoop(): Promise<void> {
    if (this.#loopCheck) return this.#loopCheck;
    const check = this.#loops.leadsToLoop(this.#client).then(
      (isLoop) => {
        if (isLoop) throw notApplied(`The bridge to ${this.location} leads round in a loop. ${NOT_ITSELF}`);
      },
      (error) => {
        throw asAdapterError(error, this.location, false);
      },
    );
    this.#loopCheck = check;
    check.then(ignore, () => {
      if (this.#loopCheck === check) this.#loopCheck = undefined;
    });
    return check;
  }

  #refusal(cause: unknown): ConfigError {
    return new ConfigError(
      ["token"],
      `The engine at ${this.location} refused the bridge. Set token to that engine's token, and check its allowed_hosts.`,
      { cause },
    );
  }
}
