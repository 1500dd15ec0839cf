import type { IncomingMessage } from "node:http";
import type { Engine } from "@iii-ts/core";
import { ignore, watchSilence } from "@iii-ts/core/protocol";
import { warningsOf } from "@iii-ts/core/worker";
import { goAway, HttpHost, isLoopback, type Refusal, refuseUpgrade } from "@iii-ts/http-host";
import { type WebSocket, WebSocketServer } from "ws";
import type { StreamWorkerConfig } from "../config.ts";
import type { Handlers } from "../handlers.ts";
import type { Streams } from "../streams.ts";
import { Client, type ClientSite } from "./client.ts";
import { Gate } from "./gate.ts";
import { isOriginAllowed } from "./origin.ts";

/** Ample for a join, which is the longest frame that a client sends. */
const FRAME_BYTES = 8192;

const FOREIGN_ORIGIN: Refusal = {
  status: 403,
  code: "FOREIGN_ORIGIN",
  message: "Pages from that origin may not follow these streams. Add the origin to allowed_origins of iii-stream.",
};
const REFUSALS = {
  refused: { status: 401, code: "UNAUTHORIZED", message: "The application has refused this connection." },
  unavailable: { status: 503, code: "UNAVAILABLE", message: "This connection cannot be checked now. Try again." },
};

/** The socket for browsers. It needs no engine token: the application decides who gets in. */
export class StreamServer {
  readonly #engine: Engine;
  readonly #config: StreamWorkerConfig;
  readonly #host: HttpHost;
  readonly #site: ClientSite;
  readonly #sockets = new WebSocketServer({ noServer: true, clientTracking: false, maxPayload: FRAME_BYTES });
  readonly #clients = new Map<WebSocket, Client>();

  constructor(engine: Engine, config: StreamWorkerConfig, streams: Streams, handlers: Handlers) {
    this.#engine = engine;
    this.#config = config;
    this.#site = { streams, gate: new Gate(engine, handlers, config.auth_function), log: engine.log };
    this.#host = new HttpHost(engine, { host: config.host, auth: "none", allowed_origins: [], allowed_hosts: [] });
    this.#host.mountUpgrade({
      isOpen: true,
      matches: (path) => path === "/",
      accept: (request, head) => {
        if (!isOriginAllowed(request.headers, config.allowed_origins)) return FOREIGN_ORIGIN;
        void this.#accept(request, head);
        return undefined;
      },
    });
    handlers.changes.add(() => {
      for (const client of this.#clients.values()) client.review();
    });
  }

  async listen(): Promise<void> {
    const { host, port, auth_function } = this.#config;
    await this.#host.listen(port, "ws", "Streams");
    if (isLoopback(host) || auth_function) return;
    const message =
      "Other machines can reach the streams, and there is no auth_function. Only join handlers guard them";
    this.#engine.log.warn({ host }, message);
  }

  /** Closes the sockets while the workers are still there to run the leave handlers. */
  async drain(): Promise<void> {
    this.#host.drain();
    await Promise.all(Array.from(this.#clients, ([socket, { ended }]) => goAway(socket, ended)));
  }

  stop(): void {
    for (const socket of this.#clients.keys()) socket.terminate();
    this.#host.stop();
  }

  async #accept(request: IncomingMessage, head: Buffer): Promise<void> {
    const { socket: stream } = request;
    const { verdict, context } = await this.#site.gate.authenticate(request);
    if (verdict !== "admitted") return refuseUpgrade(stream, REFUSALS[verdict]);
    if (this.#engine.lifecycle.isShuttingDown) return refuseUpgrade(stream, REFUSALS.unavailable);
    this.#sockets.handleUpgrade(request, stream, head, (socket) => {
      const client = new Client(this.#site, socket, context);
      this.#clients.set(socket, client);
      void client.ended.then(() => this.#clients.delete(socket));
      socket.on("error", (error) => warningsOf(this.#engine.log)({ error: error.message }, "A stream's socket failed"));
      watchSilence(socket, () => stream.bytesRead, ignore);
    });
  }
}
