import { Readable } from "node:stream";
import type { ChannelRef } from "@iii-ts/protocol";
import type { WebSocket } from "ws";
import { broken, type ChannelHost, hostOf, NORMAL_CLOSURE, openSocket, reporting, unopened } from "./socket.ts";

/** The reading end of a channel. It connects when it is first used, and can be sent in a call until then. */
export class ChannelReader {
  readonly #host: ChannelHost;
  readonly #ref: ChannelRef;
  #stream: Readable | undefined;
  #socket: WebSocket | undefined;

  /** `engine` is an engine's URL. */
  constructor(engine: string | ChannelHost, ref: ChannelRef) {
    this.#host = hostOf(engine);
    this.#ref = ref;
  }

  /** It ends only after all that the writer meant to send. Otherwise it fails with `CHANNEL_BROKEN`. */
  get stream(): Readable {
    this.#stream ??= reporting(
      new Readable({
        read: () => this.#connect().resume(),
        destroy: (error, done) => {
          this.#socket?.terminate();
          done(error);
        },
      }),
      this.#host,
    );
    return this.#stream;
  }

  onMessage(listener: (message: string) => void): void {
    this.#connect().on("message", (data, isBinary) => isBinary || listener(String(data)));
  }

  async readAll(): Promise<Buffer> {
    return Buffer.concat(await this.stream.toArray());
  }

  /** Cuts the writer off. */
  close(): void {
    // The engine hears of it only from an end that has connected.
    const socket = this.#connect();
    const leave = (): void => void this.stream.destroy();
    if (socket.readyState === socket.CONNECTING)
      socket.removeAllListeners("error").on("error", leave).on("open", leave);
    else leave();
  }

  toJSON(): ChannelRef {
    return this.#ref;
  }

  #connect(): WebSocket {
    if (this.#socket) return this.#socket;
    const { stream } = this;
    const socket = openSocket(this.#host, this.#ref);
    let isOpen = false;
    this.#socket = socket;
    return socket
      .on("open", () => {
        isOpen = true;
      })
      .on("message", (data, isBinary) => isBinary && !stream.push(data) && socket.pause())
      .on("error", (error) => isOpen || stream.destroy(unopened(error)))
      .on("close", (code) => {
        if (code === NORMAL_CLOSURE) stream.push(null);
        else stream.destroy(broken("The channel was cut off before its end, so the data is not whole."));
      });
  }
}
