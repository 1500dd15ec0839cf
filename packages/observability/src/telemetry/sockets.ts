import type { IncomingMessage } from "node:http";
import type { Socket } from "node:net";
import type { Engine } from "@iii-ts/core";
import { ignore, SOCKET_OPTIONS } from "@iii-ts/core/protocol";
import { goAway, type Upgrade } from "@iii-ts/http-host";
import { WebSocketServer } from "ws";
import { acceptAndDiscard } from "./frame-sink.ts";
import { TelemetryIntake } from "./intake.ts";

const KEEP_ALIVE_MS = 30_000;

/**
 * The `/otel` sockets of iii's clients, which retry for ever when refused. Those clients send no headers here, so a
 * socket without a token is let in too. It can do nothing, and it stays only while a worker accounts for it.
 */
export class TelemetrySockets implements Upgrade {
  readonly #upgrader = new WebSocketServer({ ...SOCKET_OPTIONS, noServer: true, clientTracking: false });
  /** How to close each open socket. */
  readonly #closers = new Set<() => unknown>();
  /** How many sockets without a token each address has open. */
  readonly #anonymous = new Map<string | undefined, number>();
  readonly #engine: Engine;
  readonly #graceMs: number;
  readonly #countWorkersAt: (address: string | undefined) => number;

  constructor(engine: Engine, graceMs: number, countWorkersAt: (address: string | undefined) => number) {
    this.#engine = engine;
    this.#graceMs = graceMs;
    this.#countWorkersAt = countWorkersAt;
  }

  matches(path: string): boolean {
    return /\/otel\/?$/.test(path);
  }

  accept(request: IncomingMessage, head: Buffer): undefined {
    const { socket: stream } = request;
    this.#upgrader.handleUpgrade(request, stream, head, (socket) => {
      const intake = new TelemetryIntake(this.#engine, stream.remoteAddress);
      const closed = new Promise<void>((resolve) => socket.on("close", () => resolve()));
      socket.on("error", ignore).on("message", (frame: Buffer) => intake.receive(frame));
      this.#track(stream, () => goAway(socket, closed));
    });
  }

  acceptAnonymous({ socket: stream, headers }: IncomingMessage, head: Buffer): void {
    this.#track(stream, () => stream.destroy());
    this.#limitStay(stream);
    acceptAndDiscard(stream, headers["sec-websocket-key"] ?? "", head);
  }

  /** What a client sent before it saw the close is still read. */
  async close(): Promise<void> {
    await Promise.all([...this.#closers].map((close) => close()));
  }

  #track(stream: Socket, close: () => unknown): void {
    this.#closers.add(close);
    stream.on("close", () => this.#closers.delete(close)).setKeepAlive(true, KEEP_ALIVE_MS);
  }

  #limitStay(stream: Socket): void {
    const address = stream.remoteAddress;
    const count = (): number => this.#anonymous.get(address) ?? 0;
    const leave = (): void => {
      clearInterval(review);
      stream.off("close", leave).destroy();
      if (count() > 1) this.#anonymous.set(address, count() - 1);
      else this.#anonymous.delete(address);
    };
    const review = setInterval(() => {
      if (count() > this.#countWorkersAt(address)) leave();
    }, this.#graceMs);
    this.#anonymous.set(address, count() + 1);
    stream.on("close", leave);
  }
}
