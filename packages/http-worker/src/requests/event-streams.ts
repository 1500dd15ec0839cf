import type { Engine } from "@iii-ts/core";
import type { Peer } from "@iii-ts/core/worker";
import type { StreamedReply } from "./streamed-reply.ts";

/** Server-sent events never end by themselves, and their clients connect again. So no shutdown waits for them. */
export class EventStreams {
  readonly #engine: Engine;
  readonly #workers = new Map<StreamedReply, Peer | undefined>();

  constructor(engine: Engine) {
    this.#engine = engine;
    engine.functions.changes.add(() => this.review());
  }

  add(stream: StreamedReply, worker: Peer | undefined): void {
    this.#workers.set(stream, worker);
    if (this.#isEnding(worker)) stream.cut();
  }

  remove(stream: StreamedReply): void {
    this.#workers.delete(stream);
  }

  /** Cuts those whose engine or worker is shutting down. */
  review(): void {
    for (const [stream, worker] of this.#workers) if (this.#isEnding(worker)) stream.cut();
  }

  #isEnding(worker: Peer | undefined): boolean {
    return this.#engine.lifecycle.isShuttingDown || worker?.status === "draining";
  }
}
