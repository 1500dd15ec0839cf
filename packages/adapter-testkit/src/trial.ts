import { randomBytes } from "node:crypto";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { type Engine, EngineBuilder, type Guarantees, silentLogger } from "@iii-ts/core";
import { codeOf } from "@iii-ts/core/protocol";
import { DEFAULT_PATIENCE_MS, type Harness } from "./harness.ts";

export interface AnyAdapter {
  readonly guarantees?: Guarantees;
  destroy(): Promise<void>;
}

/** How a call to a failing backend may end. */
export type Fate = "acknowledged" | "NOT_APPLIED" | "OUTCOME_UNKNOWN";

/** How far the backend's clock may be from this process's, rounding included. */
export const CLOCK_SLACK_MS = 20;
export const HOUR_MS = 3_600_000;

/** Tries that are made however long they take, so that a stalled machine does not use up the patience. */
const FEWEST_TRIES = 20;
const QUICK_TRIES = 3;

/** One run of one case: its namespace, and the adapters that it has open. */
export class Trial<Adapter extends AnyAdapter> {
  readonly harness: Harness<Adapter>;
  readonly #namespace = `t-${randomBytes(6).toString("hex")}`;
  readonly #engines = new Map<Adapter, Engine>();

  constructor(harness: Harness<Adapter>) {
    this.harness = harness;
  }

  /** Opens the case's data as one more engine would. */
  async open(): Promise<Adapter> {
    const engine = await new EngineBuilder({ log: silentLogger }).build();
    const adapter = await this.harness.open({ engine, namespace: this.#namespace });
    this.#engines.set(adapter, engine);
    return adapter;
  }

  async destroy(adapter: Adapter): Promise<void> {
    const engine = this.#engines.get(adapter);
    this.#engines.delete(adapter);
    await adapter.destroy();
    await engine?.shutdown();
  }

  async reopen(adapter: Adapter): Promise<Adapter> {
    await this.destroy(adapter);
    return this.open();
  }

  async end(): Promise<void> {
    await Promise.all([...this.#engines.keys()].map((adapter) => this.destroy(adapter)));
  }

  /** Repeats `check` until it stops throwing. */
  async eventually<T>(check: () => T | Promise<T>): Promise<T> {
    const deadline = performance.now() + (this.harness.patienceMs ?? DEFAULT_PATIENCE_MS);
    for (let tries = 1; ; tries++) {
      try {
        return await check();
      } catch (error) {
        if (tries >= FEWEST_TRIES && performance.now() > deadline) throw error;
      }
      await (tries <= QUICK_TRIES ? nextTurn() : sleep(Math.min(tries - QUICK_TRIES, 20)));
    }
  }

  /** Makes 120 calls, eight at a time, and breaks the connections among them. Gives the fate of each. */
  async callThroughOutage(call: (index: number) => Promise<unknown>): Promise<Fate[]> {
    const fates: Promise<Fate>[] = [];
    const lane = async (): Promise<void> => {
      while (fates.length < 120) {
        const index = fates.length;
        fates.push(fateOf(call(index)));
        await Promise.all([fates[index], index === 40 && nextTurn().then(() => this.harness.disconnect?.())]);
      }
    };
    await Promise.all(Array.from({ length: 8 }, lane));
    return Promise.all(fates);
  }
}

async function fateOf(call: Promise<unknown>): Promise<Fate> {
  try {
    await call;
    return "acknowledged";
  } catch (cause) {
    const code = codeOf(cause);
    if (code === "NOT_APPLIED" || code === "OUTCOME_UNKNOWN") return code;
    throw new Error("A call to a failing backend must reject with notApplied or outcomeUnknown.", { cause });
  }
}
