import { type Engine, type QueueTransport, registerAdapter } from "@iii-ts/core";

/** Plain publish/subscribe. The engine adds named queues, concurrency, retries and dead-letter queues. */
export class InMemoryQueueAdapter implements QueueTransport {
  readonly #engine: Engine;
  /** For each topic, the function to call for each subscription id. */
  readonly #topics = new Map<string, Map<string, string>>();

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  async enqueue(topic: string, data: unknown): Promise<void> {
    for (const functionId of this.#topics.get(topic)?.values() ?? []) await this.#engine.call(functionId, data);
  }

  async subscribe(topic: string, id: string, functionId: string): Promise<void> {
    const subscriptions = this.#topics.get(topic) ?? new Map();
    this.#topics.set(topic, subscriptions.set(id, functionId));
  }

  async unsubscribe(topic: string, id: string): Promise<void> {
    this.#topics.get(topic)?.delete(id);
  }
}

registerAdapter({
  kind: "queue",
  name: "my::InMemoryQueueAdapter",
  // The package's own short name, so that `name: in-memory-queue` finds it without an `imports` list.
  aliases: ["in-memory-queue"],
  create: (engine) => new InMemoryQueueAdapter(engine),
});
