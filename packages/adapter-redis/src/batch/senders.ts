import { Outstanding } from "@iii-ts/core/adapter";
import type { Operation } from "./operation.ts";
import type { SenderHost } from "./request.ts";
import { Sender, type Shard } from "./sender.ts";

/** Sends what each turn of the event loop gathered as one script call for each shard. */
export class Senders {
  readonly calls = new Outstanding();
  readonly #host: SenderHost;
  readonly #shardOf: (tag: string) => Shard;
  readonly #hasOneShard: boolean;
  readonly #senders = new Map<string, Sender>();
  readonly #busy = new Set<Sender>();
  #beforeFlush: (() => void)[] = [];
  #isFlushPlanned = false;

  constructor(host: SenderHost, shardOf: (tag: string) => Shard, hasOneShard: boolean) {
    this.#host = host;
    this.#shardOf = shardOf;
    this.#hasOneShard = hasOneShard;
  }

  call<Result>(tag: string, operation: Operation): Promise<Result> {
    const sender = this.#senders.get(tag) ?? new Sender(this.#host, this.#shardOf(tag));
    this.#senders.set(tag, sender);
    this.#planFlush();
    const result = sender.push(operation);
    this.calls.add(result);
    return result as Promise<Result>;
  }

  /** Whether adding to this operation keeps call order. */
  isOpen(tag: string, operation: Operation): boolean {
    return this.#senders.get(tag)?.last === operation;
  }

  /** Runs `work` just before the next batch leaves, so that its calls join that batch. */
  beforeFlush(work: () => void): void {
    this.#beforeFlush.push(work);
    this.#planFlush();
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
    for (const [tag, sender] of this.#senders) {
      if (this.#busy.has(sender)) continue;
      if (sender.isEmpty) this.#senders.delete(tag);
      else void this.#send(sender);
    }
  }

  async #send(sender: Sender): Promise<void> {
    this.#busy.add(sender);
    await sender.sendBatch();
    this.#busy.delete(sender);
    this.#planFlush();
  }
}
