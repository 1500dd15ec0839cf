import { AsyncLocalStorage } from "node:async_hooks";
import { isDeepStrictEqual } from "node:util";
import { ConfigError } from "../config/config-error.ts";
import type { AdapterKind, ShardPlace } from "./kinds.ts";

/** Ends a recursion whose config changes at each level. */
const MOST_LAYERS = 16;

interface Identity {
  kind: AdapterKind;
  name: string;
  config: unknown;
  shard: ShardPlace | undefined;
}

interface Inner {
  shape: AdapterKind | "transport";
  opened: Promise<{ destroy?(): unknown }>;
}

/** One run of a factory. It knows which factories are waiting for it, and which adapters it has opened. */
export class Opening {
  static readonly #current = new AsyncLocalStorage<Opening>();
  static #running = 0;
  readonly inners: Inner[] = [];
  readonly #lineage: Identity[];
  #isOver = false;

  private constructor(lineage: Identity[]) {
    this.#lineage = lineage;
  }

  get shard(): ShardPlace | undefined {
    return this.#lineage.at(-1)?.shard;
  }

  /** The one whose factory is calling. */
  static get current(): Opening | undefined {
    const opening = Opening.#current.getStore();
    return opening && !opening.#isOver ? opening : undefined;
  }

  /** If `work` fails, the adapters that it opened are destroyed. */
  static async run<T>(identity: Identity, work: (opening: Opening) => Promise<T>): Promise<T> {
    const parent = Opening.current;
    const outer = parent ? parent.#lineage : [];
    if (outer.length >= MOST_LAYERS || outer.some((each) => isDeepStrictEqual(each, identity))) {
      const chain = [...outer, identity].map(({ name }) => name).join(" > ");
      throw new ConfigError([], `The adapter "${identity.name}" wraps itself (${chain}). Name another inner_adapter.`);
    }
    const opening = new Opening([...outer, identity]);
    Opening.#running++;
    try {
      return await Opening.#current.run(opening, work, opening);
    } catch (error) {
      await Promise.allSettled(opening.inners.map(async ({ opened }) => (await opened).destroy?.()));
      throw error;
    } finally {
      opening.#isOver = true;
      // Before Node 24, an enabled storage slows every promise in the process.
      if (--Opening.#running === 0) Opening.#current.disable();
    }
  }
}
