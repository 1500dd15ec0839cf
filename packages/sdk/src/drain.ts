import { type Deferred, deferred, encodeFrame } from "@iii-ts/protocol";
import type { OutgoingCalls } from "./calls/outgoing-calls.ts";
import type { Connection } from "./connection/connection.ts";
import type { Connections } from "./connection/connections.ts";
import type { Outbox } from "./connection/outbox.ts";
import type { Handlers } from "./handlers/handlers.ts";

const DRAIN = encodeFrame({ type: "drain" });

interface Parts {
  connections: Connections;
  outbox: Outbox;
  calls: OutgoingCalls;
  handlers: Handlers;
  sequences: ReadonlySet<unknown>;
}

/**
 * Finds the moment at which a client that is shutting down has nothing left to do.
 * `drained` follows every invocation that the frames before `drain` caused, so asking again after the last call
 * shows that void calls have arrived, and that those to this very worker have come back.
 */
export class Drain {
  readonly #parts: Parts;
  readonly #done: Deferred<void> = deferred();
  readonly #othersDone: Deferred<void> = deferred();
  #waitingHandlers = 0;
  /** The connection of each request that has no answer yet. */
  #unanswered: Connection[] = [];
  #callsAtLastRequest: number | undefined;
  #isEngineAbsent = false;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  get done(): Promise<void> {
    return this.#done.promise;
  }

  /** For a handler that called `shutdown()`, and so cannot end first: resolves once only such handlers are left. */
  doneButForCaller(): Promise<void> {
    this.#waitingHandlers++;
    this.check();
    return this.#othersDone.promise;
  }

  request(): void {
    this.#callsAtLastRequest = this.#parts.calls.made;
    for (const connection of this.#parts.connections.all()) {
      this.#unanswered.push(connection);
      connection.send(DRAIN);
    }
  }

  acceptAnswer(connection: Connection): void {
    const index = this.#unanswered.indexOf(connection);
    if (index !== -1) this.#unanswered.splice(index, 1);
    this.check();
  }

  connectionLost(connection: Connection): void {
    this.#unanswered = this.#unanswered.filter((each) => each !== connection);
    this.check();
  }

  /** A client that never reached an engine gives its waiting calls one attempt, not the whole deadline. */
  attemptMissed(): void {
    this.#isEngineAbsent = this.#parts.connections.state === "connecting";
    this.check();
  }

  /** Deferred, so that the change which prompted it is complete. */
  check(): void {
    queueMicrotask(() => this.#checkNow());
  }

  #checkNow(): void {
    const { connections, outbox, calls, handlers, sequences } = this.#parts;
    if (handlers.running > this.#waitingHandlers) return;
    if (handlers.running === 0 && handlers.jobs.isAwaitingEngine) return;
    if (outbox.isWorthWaitingFor && !this.#isEngineAbsent) return;
    if (connections.all().length > 0) {
      if (calls.pending > 0 || sequences.size > 0 || this.#unanswered.length > 0) return;
      if (this.#callsAtLastRequest !== calls.made) {
        this.request();
        return;
      }
    }
    this.#othersDone.resolve();
    if (handlers.running === 0) this.#done.resolve();
  }
}
