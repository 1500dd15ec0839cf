import { Outstanding } from "@iii-ts/core/adapter";
import { Lane, type Shard } from "./lane.ts";
import type { Operation } from "./operation.ts";
import type { LaneHost } from "./request.ts";

/** Sends what each turn of the event loop gathered as one script call for each shard. */
export class Lanes {
  readonly #host: LaneHost;
  readonly #shardOf: (tag: string) => Shard;
  readonly #hasOneShard: boolean;
  readonly #lanes = new Map<string, Lane>();
  readonly #busy = new Set<Lane>();
  readonly #calls = new Outstanding();
  #beforeFlush: (() => void)[] = [];
  #isFlushPlanned = false;

  constructor(host: LaneHost, shardOf: (tag: string) => Shard, hasOneShard: boolean) {
    this.#host = host;
    this.#shardOf = shardOf;
    this.#hasOneShard = hasOneShard;
  }

  call<Result>(tag: string, operation: Operation): Promise<Result> {
    const lane = this.#lanes.get(tag) ?? new Lane(this.#host, this.#shardOf(tag));
    this.#lanes.set(tag, lane);
    this.#planFlush();
    const result = lane.push(operation);
    this.#calls.add(result);
    return result as Promise<Result>;
  }

  /** Whether adding to this operation keeps call order. */
  isOpen(tag: string, operation: Operation): boolean {
    return this.#lanes.get(tag)?.last === operation;
  }

  /** Runs `work` just before the next batch leaves, so that its calls join that batch. */
  beforeFlush(work: () => void): void {
    this.#beforeFlush.push(work);
    this.#planFlush();
  }

  /** Resolves once the calls made so far have settled. */
  async settled(): Promise<void> {
    await this.#calls.settled();
  }

  #planFlush(): void {
    if (this.#isFlushPlanned) return;
    this.#isFlushPlanned = true;
    setImmediate(() => this.#flush());
  }

  #flush(): void {
    // While nothing can leave, waiting lets an exchange gather more outcomes.
    if (!this.#hasOneShard || this.#busy.size === 0) for (const work of this.#beforeFlush.splice(0)) work();
    this.#isFlushPlanned = false;
    for (const [tag, lane] of this.#lanes) {
      if (this.#busy.has(lane)) continue;
      if (lane.isEmpty) this.#lanes.delete(tag);
      else void this.#send(lane);
    }
  }

  async #send(lane: Lane): Promise<void> {
    this.#busy.add(lane);
    await lane.sendBatch();
    this.#busy.delete(lane);
    this.#planFlush();
  }
}
