import { isUtf8 } from "node:buffer";
import type { IncomingMessage } from "node:http";
import {
  corkedWriter,
  type Engine,
  PACKING_HEADER,
  Packer,
  type Session,
  type Transport,
  unpack,
  watchSilence,
} from "@iii-ts/core";
import type { WebSocket } from "ws";
import { GOING_AWAY, goAway } from "./go-away.ts";
import type { TelemetryIntake } from "./telemetry/intake.ts";

/** Normal closure, going away, and a close frame without a code. */
const CLEAN_CLOSE_CODES = [1000, GOING_AWAY, 1005];

/** Carries one worker's session over a WebSocket. */
export class WorkerSocket implements Transport {
  readonly remoteAddress: string | undefined;
  readonly send: (frame: string) => void;
  readonly closed: Promise<void>;
  readonly #socket: WebSocket;
  readonly #packer: Packer | undefined;
  readonly #session: Session;
  readonly #telemetry: TelemetryIntake;

  constructor(engine: Engine, socket: WebSocket, request: IncomingMessage, telemetry: TelemetryIntake) {
    const { socket: stream, headers } = request;
    const send = (message: string): void => socket.send(message);
    this.#packer = headers[PACKING_HEADER] ? new Packer(send) : undefined;
    this.#telemetry = telemetry;
    this.remoteAddress = stream.remoteAddress;
    this.send = this.#packer?.write ?? corkedWriter(stream, send);
    this.#socket = socket;
    const session = engine.connect(this);
    this.#session = session;

    watchSilence(socket, stream, () => session.closed(false, "It went silent, and its connection was dropped."));
    stream.on("drain", () => session.flushed());
    socket.on("message", (data: Buffer, isBinary) => this.#receive(data, isBinary));
    socket.on("pong", () => session.heard());
    socket.on("error", (error) => {
      // Nothing more is read from it, so its work need not wait for the closing handshake.
      session.closed(false, `It sent an unacceptable frame: ${error.message}`);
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

  close(): Promise<void> {
    this.#packer?.flush();
    return goAway(this.#socket, this.closed);
  }

  #receive(data: Buffer, isBinary: boolean): void {
    if (isBinary && this.#telemetry.receive(data)) this.#session.heard();
    // Decoding would replace the bad bytes unnoticed. An empty frame is refused as the non-JSON that this is.
    else if (isBinary && !isUtf8(data)) this.#session.receive("");
    else if (this.#packer) for (const frame of unpack(data.toString())) this.#session.receive(frame);
    else this.#session.receive(data.toString());
  }
}
