import { isUtf8 } from "node:buffer";
import type { IncomingMessage } from "node:http";
import type { Clock, Engine } from "@iii-ts/core";
import {
  corkedWriter,
  DEFAULT_SILENCE_MS,
  HANDOVER_HEADER,
  ignore,
  LINK_HEADER,
  PACKING_HEADER,
  Packer,
  unpack,
  watchSilence,
} from "@iii-ts/core/protocol";
import { GOING_AWAY, goAway } from "@iii-ts/http-host";
import { TelemetryIntake } from "@iii-ts/observability";
import { Session, type Transport } from "@iii-ts/session";
import type { WebSocket } from "ws";
import { messageSender } from "./message-sender.ts";

/** Normal closure, going away, and a close frame without a code. */
const CLEAN_CLOSE_CODES = [1000, GOING_AWAY, 1005];

/** Carries one worker's session over a WebSocket. */
export class WorkerSocket implements Transport {
  readonly remoteAddress: string | undefined;
  readonly wantsHandover: boolean;
  readonly send: (frame: string) => void;
  readonly session: Session;
  readonly closed: Promise<void>;
  readonly #clock: Clock;
  readonly #socket: WebSocket;
  readonly #packer: Packer | undefined;
  readonly #telemetry: TelemetryIntake;
  #lifeline: WebSocket | undefined;
  #lifelinePings = 0;
  #turnCount: string | undefined;
  /** Since when the blocked worker has shown no progress. */
  #stillSince = 0;

  constructor(engine: Engine, socket: WebSocket, request: IncomingMessage, maxSilenceMs: number) {
    const { socket: stream, headers } = request;
    const send = messageSender(socket);
    this.#packer = headers[PACKING_HEADER] ? new Packer(send) : undefined;
    this.#telemetry = new TelemetryIntake(engine, stream.remoteAddress);
    this.remoteAddress = stream.remoteAddress;
    this.wantsHandover = Boolean(headers[HANDOVER_HEADER]);
    this.send = this.#packer?.write ?? corkedWriter(stream, send);
    this.#socket = socket;
    this.#clock = engine.clock;
    const session = new Session(engine, this);
    this.session = session;

    watchSilence(
      socket,
      () => stream.bytesRead + this.#lifelinePings,
      () => session.closed(false, "It went silent, and its connection was dropped."),
      // A client that has a lifeline needs no allowance for blocking.
      headers[LINK_HEADER] ? Math.min(maxSilenceMs, DEFAULT_SILENCE_MS) : maxSilenceMs,
    );
    stream.on("drain", () => session.flushed());
    socket.on("message", (data: Buffer, isBinary) => session.admit(data.length, () => this.#receive(data, isBinary)));
    socket.on("pong", () => {
      session.heard();
      // The event loop turns again, even if the news that the lifeline has closed is lost.
      this.#lifeline?.terminate();
    });
    socket.on("error", (error) => {
      // Nothing more is read from it, so its work need not wait for the closing handshake.
      session.closed(false, `It sent an unacceptable frame: ${error.message}`);
    });
    this.closed = new Promise((resolve) => {
      socket.on("close", (code) => {
        session.closed(CLEAN_CLOSE_CODES.includes(code));
        this.#lifeline?.terminate();
        resolve();
      });
    });
  }

  get unsentBytes(): number {
    return this.#socket.bufferedAmount;
  }

  /** While the worker's event loop is blocked, another of its threads pings on `lifeline`. */
  acceptLifeline(lifeline: WebSocket): void {
    this.#lifeline?.terminate();
    this.#lifeline = lifeline;
    this.#stillSince = this.#clock.now();
    this.session.blocked(true);
    lifeline.on("error", ignore).on("ping", (payload) => this.#hearLifeline(payload));
    lifeline.on("close", () => this.#lifeline === lifeline && this.session.blocked(false));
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

  /** Each ping carries a count, which changes when the worker's handlers take turns, and the seconds that one may take. */
  #hearLifeline(payload: Buffer): void {
    const { peer } = this.session;
    const now = this.#clock.now();
    const turnCount = payload.toString("hex", 0, 4);
    const allowedMs = payload.length === 8 ? payload.readUInt32BE(4) * 1000 : 0;
    this.#lifelinePings++;
    if (turnCount !== this.#turnCount) {
      peer.latestTurn = { at: now, load: peer.load };
      this.#stillSince = now;
    }
    this.#turnCount = turnCount;
    if (allowedMs > 0 && now - this.#stillSince > allowedMs) this.session.stuck();
  }

  #receive(data: Buffer, isBinary: boolean): void {
    if (isBinary && this.#telemetry.receive(data)) this.session.heard();
    // Decoding would replace the bad bytes unnoticed. An empty frame is refused as the non-JSON that this is.
    else if (isBinary && !isUtf8(data)) this.session.receive("");
    else if (this.#packer) for (const frame of unpack(data.toString())) this.session.receive(frame);
    else this.session.receive(data.toString());
  }
}
