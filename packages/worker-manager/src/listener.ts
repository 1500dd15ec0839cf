import { createServer, type IncomingMessage, type Server } from "node:http";
import type { Worker } from "@iii-ts/core";
import {
  type Engine,
  ignore,
  LIFELINE_HEADER,
  LINK_HEADER,
  PACKING_HEADER,
  SOCKET_OPTIONS,
  throttledWarnings,
  type Warn,
} from "@iii-ts/core/worker";
import { WebSocketServer } from "ws";
import { type AccessConfig, AccessRule, type Refusal } from "./access.ts";
import type { ListenerConfig } from "./config.ts";
import { lastResponseTo, NO_CHANNELS, pathOf, refuseUpgrade, SHUTTING_DOWN, UNKNOWN_LINK } from "./http-answers.ts";
import { httpRoutes } from "./http-routes.ts";
import { listen } from "./listen.ts";
import { TelemetryIntake } from "./telemetry/intake.ts";
import { TelemetrySockets } from "./telemetry/sockets.ts";
import { WorkerSocket } from "./worker-socket.ts";

/** Each asks for an addition to iii's protocol. */
const CONFIRMED_HEADERS = [PACKING_HEADER, LINK_HEADER, LIFELINE_HEADER];

/** One port, for workers, probes and scrapes. */
export class Listener implements Worker {
  readonly #engine: Engine;
  readonly #config: ListenerConfig;
  readonly #access: AccessRule;
  readonly #server: Server;
  readonly #upgrader = new WebSocketServer({ ...SOCKET_OPTIONS, noServer: true, clientTracking: false });
  readonly #workers = new Set<WorkerSocket>();
  readonly #workersByKey = new Map<unknown, WorkerSocket>();
  readonly #telemetry: TelemetrySockets;
  readonly #warn: Warn;

  constructor(engine: Engine, config: ListenerConfig) {
    const timeoutMs = config.handshake_timeout_ms;
    this.#engine = engine;
    this.#config = config;
    this.#warn = throttledWarnings(engine.log);
    this.#access = new AccessRule(config);
    this.#telemetry = new TelemetrySockets(
      timeoutMs,
      (address) => [...this.#workers].filter(({ remoteAddress }) => remoteAddress === address).length,
    );
    this.#server = createServer({
      headersTimeout: timeoutMs,
      requestTimeout: timeoutMs,
      connectionsCheckingInterval: Math.min(timeoutMs, 1000),
    });
    this.#upgrader.on("headers", (lines, { headers }) => {
      for (const name of CONFIRMED_HEADERS) if (headers[name]) lines.push(`${name}: 1`);
    });
    const answer = httpRoutes(engine, this.#access);
    this.#server.on("request", answer);
    this.#server.on("upgrade", (request, _stream, head) => {
      request.socket.on("error", ignore);
      // Some HTTP clients offer HTTP/2 with every request, and expect a plain answer from a server that declines.
      if (request.headers.upgrade?.toLowerCase() !== "websocket") void answer(request, lastResponseTo(request));
      else if (request.headers[LIFELINE_HEADER]) this.#upgradeLifeline(request, head);
      else this.#upgrade(request, head);
    });
  }

  /** For `listenerAccess`. */
  get accessConfig(): AccessConfig {
    return this.#config;
  }

  async serve(): Promise<void> {
    this.#engine.addresses.push(`ws://${await listen(this.#server, this.#config, this.#engine.log)}`);
  }

  async stop(): Promise<void> {
    this.#server.close().closeAllConnections();
    await Promise.all([this.#telemetry.close(), ...[...this.#workers].map((worker) => worker.close())]);
  }

  #upgrade(request: IncomingMessage, head: Buffer): void {
    const stream = request.socket;
    const path = pathOf(request);
    // The port stays open while the engine drains, for the probes alone.
    const refusal = this.#engine.lifecycle.isShuttingDown ? SHUTTING_DOWN : this.#access.check(request);
    const isTelemetry = /\/otel\/?$/.test(path);
    if (isTelemetry && refusal?.code === "TOKEN_MISSING") {
      this.#telemetry.acceptAnonymous(request, head);
    } else if (refusal || path.includes("/ws/channels/")) {
      this.#refuse(request, refusal ?? NO_CHANNELS);
    } else {
      this.#upgrader.handleUpgrade(request, stream, head, (socket) => {
        const intake = new TelemetryIntake(this.#engine, this.#warn, stream.remoteAddress);
        if (isTelemetry) return this.#telemetry.accept(socket, stream, intake);
        const worker = new WorkerSocket(this.#engine, socket, request, intake, this.#config.max_silence_ms);
        const key = request.headers[LINK_HEADER];
        this.#workers.add(worker);
        if (key) this.#workersByKey.set(key, worker);
        void worker.closed.then(() => {
          this.#workers.delete(worker);
          this.#workersByKey.delete(key);
        });
      });
    }
  }

  /** Also during a shutdown, which waits for the handler that blocks. */
  #upgradeLifeline(request: IncomingMessage, head: Buffer): void {
    const refusal = this.#access.check(request);
    const worker = this.#workersByKey.get(request.headers[LIFELINE_HEADER]);
    if (refusal) this.#refuse(request, refusal);
    else if (!worker) refuseUpgrade(request.socket, UNKNOWN_LINK);
    else this.#upgrader.handleUpgrade(request, request.socket, head, (socket) => worker.acceptLifeline(socket));
  }

  #refuse({ socket }: IncomingMessage, refusal: Refusal): void {
    const { code, message } = refusal;
    // Workers are expected to knock during a shutdown.
    if (refusal !== SHUTTING_DOWN) {
      this.#warn({ address: socket.remoteAddress, code, error: message }, "A connection was refused", code);
    }
    refuseUpgrade(socket, refusal);
  }
}
