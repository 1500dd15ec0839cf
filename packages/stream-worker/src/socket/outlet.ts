import type { Logger } from "@iii-ts/core";
import { LIMITS, MIB } from "@iii-ts/core/protocol";
import { warningsOf } from "@iii-ts/core/worker";
import type { WebSocket } from "ws";

/** How far a client may fall behind with events. */
export const MOST_BEHIND_BYTES: number = 16 * MIB;

const TRY_AGAIN_LATER = 1013;
const AS_TEXT = { binary: false };

/** The sending side of a socket. Nothing waits for it, and a client that falls too far behind is cut off. */
export class Outlet {
  readonly #socket: WebSocket;
  readonly #log: Logger;
  #unsentSyncBytes = 0;

  constructor(socket: WebSocket, log: Logger) {
    this.#socket = socket;
    this.#log = log;
  }

  get isOpen(): boolean {
    return this.#socket.readyState === this.#socket.OPEN;
  }

  send(frame: Buffer | string, onSent?: () => void): void {
    if (this.#socket.bufferedAmount > MOST_BEHIND_BYTES + Math.min(this.#unsentSyncBytes, LIMITS.messageBytes))
      this.cutOff();
    this.#socket.send(frame, AS_TEXT, onSent);
  }

  /** Resolves once the frame has left, or the socket has closed. A large group does not count as falling behind. */
  async sendSync(text: string): Promise<void> {
    const frame = Buffer.from(text);
    this.#unsentSyncBytes += frame.length;
    await new Promise<void>((resolve) => this.send(frame, () => resolve()));
    this.#unsentSyncBytes -= frame.length;
  }

  /** A close frame would only wait behind the rest. */
  cutOff(): void {
    if (this.isOpen) warningsOf(this.#log)({}, "A stream's client fell too far behind, and was disconnected");
    this.#socket.terminate();
  }

  /** Clients connect again after a close, but never repeat a join by themselves. */
  askToRetry(): void {
    this.#socket.close(TRY_AGAIN_LATER, "Connect again in a moment.");
  }
}
