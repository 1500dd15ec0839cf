import { randomBytes } from "node:crypto";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { type Engine, EngineBuilder, type Guarantees, silentLogger } from "@iii-ts/core";
import pTimeout, { TimeoutError } from "p-timeout";
import { DEFAULT_PATIENCE_MS, type Harness } from "./harness.ts";
import { type Address, startProxy, type TcpProxy } from "./proxy.ts";

export interface AnyAdapter {
  readonly guarantees?: Guarantees;
  destroy(): Promise<void>;
}

/** How far the backend's clock may be from this process's, rounding included. */
export const CLOCK_SLACK_MS = 20;
export const HOUR_MS = 3_600_000;

/** Tries that are made however long they take, so that a stalled machine does not use up the patience. */
const FEWEST_TRIES = 20;
const QUICK_TRIES = 3;

/** One run of one case: its namespace, and the adapters that it has open. */
export class Trial<Adapter extends AnyAdapter> {
  readonly #harness: Harness<Adapter>;
  readonly #usesProxies: boolean;
  readonly #patienceMs: number;
  readonly #namespace = `t-${randomBytes(6).toString("hex")}`;
  readonly #opened = new Map<Adapter, { engine: Engine; proxy: TcpProxy | undefined }>();
  readonly #proxies: TcpProxy[] = [];

  /** With `usesProxies`, each adapter reaches the backend through a proxy of its own. */
  constructor(harness: Harness<Adapter>, usesProxies: boolean) {
    this.#harness = harness;
    this.#usesProxies = usesProxies;
    this.#patienceMs = harness.patienceMs ?? DEFAULT_PATIENCE_MS;
  }

  /** Opens the case's data as one more engine would. `prepare` gets the proxy before anything connects to it. */
  async open(prepare?: (proxy: TcpProxy) => void): Promise<Adapter> {
    const server = (await this.#harness.address?.({ namespace: this.#namespace })) as Address;
    const proxy = this.#usesProxies ? await startProxy(server) : undefined;
    if (proxy) {
      this.#proxies.push(proxy);
      prepare?.(proxy);
    }
    const engine = await new EngineBuilder({ log: silentLogger }).build();
    const address = proxy ? { host: proxy.host, port: proxy.port } : server;
    const adapter = await this.#harness.open({ engine, namespace: this.#namespace, address });
    this.#opened.set(adapter, { engine, proxy });
    return adapter;
  }

  /** A trial on the same server, with data of its own. The caller ends it. */
  onAnotherStore(): Trial<Adapter> {
    return new Trial(this.#harness, false);
  }

  proxyOf(adapter: Adapter): TcpProxy {
    return this.#opened.get(adapter)?.proxy as TcpProxy;
  }

  async disconnect(): Promise<void> {
    for (const proxy of this.#proxies) proxy.cut();
    await this.#harness.disconnect?.();
  }

  async destroy(adapter: Adapter): Promise<void> {
    const engine = this.#opened.get(adapter)?.engine;
    this.#opened.delete(adapter);
    await adapter.destroy();
    await engine?.shutdown();
  }

  async reopen(adapter: Adapter): Promise<Adapter> {
    await this.destroy(adapter);
    return this.open();
  }

  async end(): Promise<void> {
    // First, so that no adapter waits for a stalled link.
    await Promise.all(this.#proxies.map((proxy) => proxy.close()));
    await Promise.all([...this.#opened.keys()].map((adapter) => this.destroy(adapter)));
  }

  /** Rejects if `call` outlasts the patience. */
  inTime<T>(what: string, call: Promise<T>): Promise<T> {
    const message = `${what} did not end within ${this.#patienceMs} ms. Every call to a backend needs a deadline.`;
    return pTimeout(call, { milliseconds: this.#patienceMs, message });
  }

  /** Repeats `check` until it stops throwing. A call that was not `inTime` ends the tries. */
  async eventually<T>(check: () => T | Promise<T>): Promise<T> {
    const deadline = performance.now() + this.#patienceMs;
    for (let tries = 1; ; tries++) {
      try {
        return await check();
      } catch (error) {
        if (error instanceof TimeoutError || (tries >= FEWEST_TRIES && performance.now() > deadline)) throw error;
      }
      await (tries <= QUICK_TRIES ? nextTurn() : sleep(Math.min(tries - QUICK_TRIES, 20)));
    }
  }
}
