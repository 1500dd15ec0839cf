import { once } from "node:events";
import { Writable } from "node:stream";
import type { ChannelRef } from "@iii-ts/protocol";
import type { WebSocket } from "ws";
import { type ChannelHost, hostOf, NORMAL_CLOSURE, openSocket, reporting, unopened } from "./socket.ts";

const FRAME_BYTES = 64 * 1024;

/** Text messages wait in the stream like data, so that the two keep their order. */
const messages = new WeakSet<Buffer>();

/** The writing end of a channel. It connects when it is first used, and can be sent in a call until then. */
export class ChannelWriter {
  readonly #host: ChannelHost;
  readonly #ref: ChannelRef;
  #stream: Writable | undefined;
  #opened: Promise<WebSocket> | undefined;

  /** `engine` is an engine's URL. */
  constructor(engine: string | ChannelHost, ref: ChannelRef) {
    this.#host = hostOf(engine);
    this.#ref = ref;
  }

  /** If the reader goes, it closes without finishing. Destroying it fails the reader. */
  get stream(): Writable {
    this.#stream ??= reporting(
      new Writable({
        write: (chunk: Buffer, _encoding, done) => void this.#send(chunk).then(() => done(), done),
        final: (done) => void this.#open().then((socket) => done(void socket.close(NORMAL_CLOSURE)), done),
        destroy: (error, done) => {
          // The engine hears of it only from an end that has connected.
          if (!this.stream.writableFinished)
            this.#open().then(
              (socket) => socket.terminate(),
              () => {},
            );
          done(error);
        },
      }),
      this.#host,
    );
    return this.#stream;
  }

  sendMessage(text: string): void {
    const message = Buffer.from(text);
    messages.add(message);
    this.stream.write(message);
  }

  /** Ends the channel after what has been written. */
  close(): void {
    this.stream.end();
  }

  toJSON(): ChannelRef {
    return this.#ref;
  }

  #open(): Promise<WebSocket> {
    this.#opened ??= (async () => {
      const socket = openSocket(this.#host, this.#ref).on("error", () => {});
      await once(socket, "open").catch((error) => Promise.reject(unopened(error)));
      return socket.on("close", () => this.stream.destroy());
    })();
    return this.#opened;
  }

  async #send(chunk: Buffer): Promise<void> {
    const socket = await this.#open();
    const binary = !messages.has(chunk);
    const size = binary ? FRAME_BYTES : Infinity;
    for (let sent = 0; (sent === 0 || sent < chunk.length) && !this.stream.destroyed; sent += size) {
      const failure = await new Promise((resolve) =>
        socket.send(chunk.subarray(sent, sent + size), { binary }, resolve),
      );
      if (failure) this.stream.destroy();
    }
  }
}
