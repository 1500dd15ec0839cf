import type { IncomingMessage } from "node:http";
import type { Socket } from "node:net";
import { acceptAndDiscard } from "./frame-sink.ts";

const KEEP_ALIVE_MS = 30_000;

/**
 * The `/otel` sockets of iii's clients, which retry for ever when refused. Those clients send no headers here, so a
 * socket without a token is let in too. It can do nothing, and it stays only while a worker accounts for it.
 */
export class TelemetrySockets {
  readonly #streams = new Set<Socket>();
  /** How many sockets without a token each address has open. */
  readonly #anonymous = new Map<string | undefined, number>();
  readonly #graceMs: number;
  readonly #countWorkersAt: (address: string | undefined) => number;

  constructor(graceMs: number, countWorkersAt: (address: string | undefined) => number) {
    this.#graceMs = graceMs;
    this.#countWorkersAt = countWorkersAt;
  }

  accept({ socket: stream, headers }: IncomingMessage, head: Buffer, isAnonymous: boolean): void {
    this.#streams.add(stream);
    stream.on("close", () => this.#streams.delete(stream)).setKeepAlive(true, KEEP_ALIVE_MS);
    if (isAnonymous) this.#limitStay(stream);
    acceptAndDiscard(stream, headers["sec-websocket-key"] ?? "", head);
  }

  close(): void {
    for (const stream of this.#streams) stream.destroy();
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
