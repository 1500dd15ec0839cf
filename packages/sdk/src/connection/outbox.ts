import type { Failure } from "../failures.ts";
import type { Connection } from "./connection.ts";
import type { Connections } from "./connections.ts";
import { countTurn } from "./lifeline.ts";

export interface Outgoing {
  frame: string;
  /** Whether `shutdown()` should wait for a connection to send it. */
  isWorthWaitingFor: boolean;
  /** Absent while it waits. */
  sentOn?: Connection;
  /** Whether an engine that was shutting down has turned it away. */
  wasRefused?: boolean;
  sent?(connection: Connection): void;
}

/** What holding a frame costs beside its text. */
const FRAME_OVERHEAD_BYTES = 256;
/** Reached only by a program that sends far faster than the engine reads, and awaits nothing. */
const MOST_UNSENT_BYTES = 512 * 1024 * 1024;

/** Sends calls and registrations in the order they were made, holding them while there is no connection to rely on. */
export class Outbox {
  /** Set while the client shuts down, when it cannot wait for another engine. */
  isUrgent = false;
  readonly #connections: Connections;
  readonly #maxBytes: number;
  readonly #waiting = new Set<Outgoing>();
  #waitingBytes = 0;

  constructor(connections: Connections, maxBytes: number) {
    this.#connections = connections;
    this.#maxBytes = maxBytes;
  }

  get isWorthWaitingFor(): boolean {
    for (const item of this.#waiting) if (item.isWorthWaitingFor) return true;
    return false;
  }

  /** Why a call with this frame has to be refused, if it has to. */
  overflow(frame: string): Failure | undefined {
    const { current } = this.#connections;
    if (current) {
      if (current.unsentBytes + this.#waitingBytes < MOST_UNSENT_BYTES) return undefined;
      return { code: "BUFFER_FULL", message: `Over ${MOST_UNSENT_BYTES} bytes are unsent. Await earlier calls first.` };
    }
    if (this.#waitingBytes + frame.length + FRAME_OVERHEAD_BYTES <= this.#maxBytes) return undefined;
    const message = `There is no connection, and the calls that wait for one fill offlineBufferBytes (${this.#maxBytes}).`;
    return { code: "BUFFER_FULL", message };
  }

  /** What a void call waits for, so that a loop of them lets the socket open and keeps pace with it. */
  congestion(): Promise<void> | undefined {
    return this.#connections.congestion(this.#waitingBytes);
  }

  post(item: Outgoing, isUrgent = this.isUrgent): void {
    countTurn();
    const chosen = this.#connections.forCalls(isUrgent);
    const connection = item.wasRefused && chosen?.stage !== "serving" ? undefined : chosen;
    if (connection?.isReliable) {
      item.sentOn = connection;
      connection.send(item.frame);
      item.sent?.(connection);
      return;
    }
    this.#waiting.add(item);
    this.#waitingBytes += item.frame.length + FRAME_OVERHEAD_BYTES;
    connection?.onceReliable(() => {
      if (this.#connections.forCalls(true) === connection && this.withdraw(item)) this.post(item, true);
      this.#connections.endCongestion();
    });
  }

  /** Takes back what a draining engine did not apply, for the next engine. */
  postAgain(item: Outgoing): void {
    item.sentOn = undefined;
    item.wasRefused = true;
    this.post(item);
  }

  /** Makes sure that a waiting item is never sent. Tells whether it was waiting. */
  withdraw(item: Outgoing): boolean {
    if (!this.#waiting.delete(item)) return false;
    this.#waitingBytes -= item.frame.length + FRAME_OVERHEAD_BYTES;
    return true;
  }

  takeAll(): Outgoing[] {
    const items = [...this.#waiting];
    this.#waiting.clear();
    this.#waitingBytes = 0;
    return items;
  }

  /** Sends what waits, if a connection takes it, and tells whether one does. What was refused is older than the rest. */
  flush(isUrgent = this.isUrgent): boolean {
    if (!this.#connections.forCalls(isUrgent)) return false;
    const items = this.takeAll();
    for (const item of items) if (item.wasRefused) this.post(item, isUrgent);
    for (const item of items) if (!item.wasRefused) this.post(item, isUrgent);
    this.#connections.endCongestion();
    return true;
  }
}
