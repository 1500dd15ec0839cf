import { type Engine, z } from "@iii-ts/core";
import { parseRequest } from "@iii-ts/core/adapter";
import { codeOf } from "@iii-ts/core/protocol";
import type { IIIClient } from "@iii-ts/sdk";

const FIND_LOOP = "engine::bridge::find_loop";
const question = z.object({ visited: z.array(z.string()) });

/** Follows the bridges that lead out of one engine, to see whether they come back to an engine on the way. */
export class LoopFinder {
  static readonly #byEngine = new WeakMap<Engine, LoopFinder>();
  readonly clients = new Set<IIIClient>();
  readonly #engineId: string;

  private constructor(engine: Engine) {
    this.#engineId = engine.local.id;
    engine.registerFunction(FIND_LOOP, (payload) => this.#answer(parseRequest(question, payload).visited), {
      description: "Tells whether this engine's bridges lead back to one of the given engines",
    });
  }

  static of(engine: Engine): LoopFinder {
    const finder = LoopFinder.#byEngine.get(engine) ?? new LoopFinder(engine);
    LoopFinder.#byEngine.set(engine, finder);
    return finder;
  }

  async leadsToLoop(client: IIIClient, visited: readonly string[] = []): Promise<boolean> {
    try {
      return await client.trigger({ function_id: FIND_LOOP, payload: { visited: [...visited, this.#engineId] } });
    } catch (error) {
      // An engine without the function has no bridge.
      if (codeOf(error) === "function_not_found") return false;
      throw error;
    }
  }

  /** A bridge that is not connected asks for itself when it connects. */
  async #answer(visited: readonly string[]): Promise<boolean> {
    if (visited.includes(this.#engineId)) return true;
    const connected = [...this.clients].filter((client) => client.getConnectionState() === "connected");
    return (await Promise.all(connected.map((client) => this.leadsToLoop(client, visited)))).includes(true);
  }
}
