import type { IncomingMessage } from "node:http";
import type { Socket } from "node:net";
import type { Engine } from "@iii-ts/core";
import { CHANNEL_KEY_HEADER, CHANNEL_PATH, ignore, MIB } from "@iii-ts/core/protocol";
import { type Refusal, refuseUpgrade, type Upgrade } from "@iii-ts/http-host";
import { type WebSocket, WebSocketServer } from "ws";
import { type Channels, channelsOf } from "./channels.ts";
import { broken, type Frame } from "./frames.ts";

const NORMAL_CLOSURE = 1000;
/** The second is a close frame without a code. */
const CLEAN_CLOSE_CODES = [NORMAL_CLOSURE, 1005];
const INTERNAL_ERROR = 1011;
/**
 * A close frame with the code 1006, "closed abnormally". No endpoint may send that, so every client raises an error.
 * iii's take any other close, and a dropped connection, for the end of the data.
 */
const ABNORMAL_CLOSE_FRAME = Buffer.from([0x88, 2, 0x03, 0xee]);
/** Probes are left to TCP: a ping that met a writer's closed socket would make it drop the data that it has not sent. */
const KEEP_ALIVE_MS = 15_000;
const PAUSE_MS = 2;
const LONGEST_DISCARD_MS = 5000;

const NO_CHANNEL: Refusal = {
  status: 404,
  code: "NO_CHANNEL",
  message: "There is no such channel. It has ended or expired, this end has connected before, or the key is wrong.",
};
/** iii's clients add this to the end of the engine's URL, also after a query that holds a token. */
const ADDRESS = new RegExp(`${CHANNEL_PATH}([\\w-]{1,64})\\?(.*)$`);

function sendTo(socket: WebSocket, stream: Socket): WritableStream<Frame> {
  return new WritableStream<Frame>({
    start: (writer) => void socket.on("close", () => writer.error(broken("The reader has gone."))),
    write: (frame) =>
      new Promise((resolve, reject) => socket.send(frame, (error) => (error ? reject(error) : resolve()))),
    close: () => socket.close(NORMAL_CLOSURE),
    abort: () => void stream.end(ABNORMAL_CLOSE_FRAME),
  });
}

/** Reads `socket` only as fast as `frames` takes them. */
function receiveFrom(socket: WebSocket, frames: WritableStream<Frame>, onReaderGone: () => void): void {
  const writer = frames.getWriter();
  let written: Promise<unknown> = Promise.resolve();
  socket.on("message", (data: Buffer, isBinary) => {
    socket.pause();
    const write = writer.write(isBinary ? data : data.toString()).catch(ignore);
    written = write;
    void write.then(() => written === write && socket.resume());
  });
  socket.on("close", (code) => {
    const isWhole = CLEAN_CLOSE_CODES.includes(code);
    written.then(() => (isWhole ? writer.close() : writer.abort(broken("The writer was cut off.")))).catch(ignore);
  });
  writer.closed.catch(onReaderGone);
}

/**
 * iii's clients raise an error for a write that meets a closing socket, and many programs would crash on it. So their
 * frames are dropped until they pause after one, which is when the next is furthest off. A reset then closes their
 * socket in one turn, where a closing handshake would take several.
 */
function cutAtNextPause(socket: WebSocket, stream: Socket): void {
  const cut = (): unknown => socket.readyState === socket.OPEN && stream.resetAndDestroy();
  const deadline = setTimeout(cut, LONGEST_DISCARD_MS).unref();
  let pause: NodeJS.Timeout | undefined;
  socket.on("message", () => {
    pause = pause?.refresh() ?? setTimeout(cut, PAUSE_MS);
  });
  socket.on("close", () => clearTimeout(deadline));
}

/** The WebSockets on which the ends of channels connect to one listener. */
export class ChannelSockets implements Upgrade {
  /** iii's clients send no token here. */
  readonly hasOwnKey = true;
  /** A shutdown waits for handlers, which may need their channels. */
  readonly isOpenDuringShutdown = true;
  readonly #channels: Channels;
  readonly #upgrader = new WebSocketServer({ noServer: true, maxPayload: MIB, clientTracking: false });
  readonly #streams = new Map<Socket, "read" | "write">();

  constructor(engine: Engine) {
    this.#channels = channelsOf(engine);
  }

  matches(_path: string, { url = "" }: IncomingMessage): boolean {
    return url.includes(CHANNEL_PATH);
  }

  accept(request: IncomingMessage, head: Buffer): Refusal | undefined {
    const [, id, search] = ADDRESS.exec(request.url ?? "") ?? [];
    const query = new URLSearchParams(search);
    const key = String(request.headers[CHANNEL_KEY_HEADER] ?? query.get("key"));
    const direction = query.get("dir");
    if (!id || (direction !== "read" && direction !== "write")) return NO_CHANNEL;
    const connecting = direction === "read" ? this.#read(id, key, request, head) : this.#write(id, key, request, head);
    void connecting.then((isKnown) => isKnown || refuseUpgrade(request.socket, NO_CHANNEL));
    return undefined;
  }

  close(): void {
    this.#channels.stop();
    for (const [stream, direction] of this.#streams) {
      if (direction === "read" && stream.writable) stream.write(ABNORMAL_CLOSE_FRAME);
      stream.destroy();
    }
  }

  async #read(id: string, key: string, request: IncomingMessage, head: Buffer): Promise<boolean> {
    const frames = await this.#channels.read(id, key);
    if (!frames) return false;
    const socket = this.#upgrade(request, head, "read");
    (socket ? frames.pipeTo(sendTo(socket, request.socket)) : frames.cancel()).catch(ignore);
    return true;
  }

  async #write(id: string, key: string, request: IncomingMessage, head: Buffer): Promise<boolean> {
    const { readable, writable } = new TransformStream<Frame, Frame>();
    if (!(await this.#channels.write(id, key, readable))) return false;
    const socket = this.#upgrade(request, head, "write");
    if (!socket) writable.abort(broken("The writer's handshake failed.")).catch(ignore);
    else if (request.headers[CHANNEL_KEY_HEADER])
      receiveFrom(socket, writable, () => socket.close(INTERNAL_ERROR, "The reader has gone."));
    else receiveFrom(socket, writable, () => cutAtNextPause(socket, request.socket));
    return true;
  }

  /** Without `verifyClient`, ws ends a handshake before it returns. It gives nothing for one that failed. */
  #upgrade(request: IncomingMessage, head: Buffer, direction: "read" | "write"): WebSocket | undefined {
    const stream = request.socket;
    let upgraded: WebSocket | undefined;
    this.#upgrader.handleUpgrade(request, stream, head, (socket) => {
      upgraded = socket.on("error", ignore).on("close", () => this.#streams.delete(stream));
      this.#streams.set(stream.setKeepAlive(true, KEEP_ALIVE_MS), direction);
    });
    return upgraded;
  }
}
