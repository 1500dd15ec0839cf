import { isUtf8 } from "node:buffer";
import type { Socket } from "node:net";
import { corkedWriter, type Engine, type Session, settlesWithin, type Transport, watchSilence } from "@iii-ts/core";
import type { WebSocket } from "ws";

const GOING_AWAY = 1001;
/** Normal closure, going away, and a close frame without a code. */
const CLEAN_CLOSE_CODES = [1000, GOING_AWAY, 1005];
const CLOSE_TIMEOUT_MS = 1000;
const TELEMETRY_PREFIXES = ["OTLP", "LOGS", "MTRC"];

/** Carries one worker's session over a WebSocket. */
export class WorkerSocket implements Transport {
  readonly remoteAddress: string | undefined;
  readonly send: (frame: string) => void;
  readonly closed: Promise<void>;
  readonly #socket: WebSocket;
  readonly #session: Session;

  constructor(engine: Engine, socket: WebSocket, stream: Socket) {
    this.remoteAddress = stream.remoteAddress;
    this.send = corkedWriter(stream, (frame) => socket.send(frame));
    this.#socket = socket;
    const session = engine.connect(this);
    this.#session = session;

    const warn = (message: string, error?: string): void =>
      engine.log.warn({ worker: session.peer.profile?.name ?? session.peer.id, error }, message);
    watchSilence(socket, stream, () => warn("A worker went silent, and its connection was dropped"));
    stream.on("drain", () => session.flushed());
    socket.on("message", (data: Buffer, isBinary) => this.#receive(data, isBinary));
    socket.on("pong", () => session.heard());
    socket.on("error", (error) => {
      warn("A worker's connection was closed for an unacceptable frame", error.message);
      // Nothing more is read from it, so its work need not wait for the closing handshake.
      session.closed(false);
    });
    this.closed = new Promise((resolve) => {
      socket.on("close", (code) => {
        session.closed(CLEAN_CLOSE_CODES.includes(code));
        resolve();
      });
    });
  }

  get unsentBytes(): number {
    return this.#socket.bufferedAmount;
  }

  pause(): void {
    this.#socket.pause();
  }

  resume(): void {
    this.#socket.resume();
  }

  ping(): void {
    this.#socket.ping();
  }

  terminate(): void {
    this.#socket.terminate();
  }

  /** The close frame follows whatever is unsent. A worker that does not answer it in time is cut off. */
  async close(): Promise<void> {
    this.#socket.close(GOING_AWAY, "The engine is shutting down.");
    this.resume();
    if (!(await settlesWithin(this.closed, CLOSE_TIMEOUT_MS))) this.terminate();
    await this.closed;
  }

  #receive(data: Buffer, isBinary: boolean): void {
    if (isBinary && TELEMETRY_PREFIXES.includes(data.toString("latin1", 0, 4))) this.#session.heard();
    // Decoding would replace the bad bytes unnoticed. An empty frame is refused as the non-JSON that this is.
    else if (isBinary && !isUtf8(data)) this.#session.receive("");
    else this.#session.receive(data.toString());
  }
}
