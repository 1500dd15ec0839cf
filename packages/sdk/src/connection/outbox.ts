import type { Failure } from "../failures.ts";
import type { Connection } from "./connection.ts";
import { countTurn } from "./lifeline.ts";

export interface Outgoing {
  frame: string;
  /** Whether `shutdown()` should wait for a connection to send it. */
  isWorthWaitingFor: boolean;
  sent?(): void;
}

/** What holding a frame costs beside its text. */
const FRAME_OVERHEAD_BYTES = 256;
/** Reached only by a program that sends far faster than the engine reads, and awaits nothing. */
const MOST_UNSENT_BYTES = 512 * 1024 * 1024;

/** Sends calls and registrations in the order they were made, holding them while there is no connection to rely on. */
export class Outbox {
  readonly #connection: Connection;
  readonly #maxBytes: number;
  readonly #waiting = new Set<Outgoing>();
  #waitingBytes = 0;

  constructor(connection: Connection, maxBytes: number) {
    this.#connection = connection;
    this.#maxBytes = maxBytes;
  }

  get isWorthWaitingFor(): boolean {
    for (const item of this.#waiting) if (item.isWorthWaitingFor) return true;
    return false;
  }

  /** Why a call with this frame has to be refused, if it has to. */
  overflow(frame: string): Failure | undefined {
    if (this.#connection.isOpen) {
      if (this.#connection.unsentBytes + this.#waitingBytes < MOST_UNSENT_BYTES) return undefined;
      return { code: "BUFFER_FULL", message: `Over ${MOST_UNSENT_BYTES} bytes are unsent. Await earlier calls first.` };
    }
    if (this.#waitingBytes + frame.length + FRAME_OVERHEAD_BYTES <= this.#maxBytes) return undefined;
    const message = `There is no connection, and the calls that wait for one fill offlineBufferBytes (${this.#maxBytes}).`;
    return { code: "BUFFER_FULL", message };
  }

  /** What a void call waits for, so that a loop of them lets the socket open and keeps pace with it. */
  congestion(): Promise<void> | undefined {
    return this.#connection.congestion(this.#waitingBytes);
  }

  post(item: Outgoing): void {
    countTurn();
    if (this.#connection.isReliable) {
      this.#connection.send(item.frame);
      item.sent?.();
    } else {
      this.#waiting.add(item);
      this.#waitingBytes += item.frame.length + FRAME_OVERHEAD_BYTES;
      this.#connection.onceReliable(() => this.withdraw(item) && this.post(item));
    }
  }

  holds(item: Outgoing | undefined): boolean {
    return item !== undefined && this.#waiting.has(item);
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

  flush(): void {
    for (const item of this.takeAll()) this.post(item);
  }
}
