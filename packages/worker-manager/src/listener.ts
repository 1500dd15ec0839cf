import { createServer, type IncomingMessage, type Server } from "node:http";
import { type Engine, ignore, SOCKET_OPTIONS, type Worker } from "@iii-ts/core";
import { WebSocketServer } from "ws";
import { type AccessConfig, AccessRule, type Refusal } from "./access.ts";
import type { ListenerConfig } from "./config.ts";
import { headersOf, NO_CHANNELS, NOT_A_WEBSOCKET, refuseUpgrade, SHUTTING_DOWN } from "./http-answers.ts";
import { listen } from "./listen.ts";
import { TelemetrySockets } from "./telemetry-sockets.ts";
import { WorkerSocket } from "./worker-socket.ts";

const REFUSAL_LOG_INTERVAL_MS = 60_000;

/** One port on which workers connect. */
export class Listener implements Worker {
  readonly #engine: Engine;
  readonly #config: ListenerConfig;
  readonly #access: AccessRule;
  readonly #server: Server;
  readonly #upgrader = new WebSocketServer({ ...SOCKET_OPTIONS, noServer: true, clientTracking: false });
  readonly #workers = new Set<WorkerSocket>();
  readonly #telemetry: TelemetrySockets;
  /** When each kind of refusal was last logged. A refused client retries, and must not flood the log. */
  readonly #refusalLoggedAt = new Map<string, number>();

  constructor(engine: Engine, config: ListenerConfig) {
    const timeoutMs = config.handshake_timeout_ms;
    this.#engine = engine;
    this.#config = config;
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
    this.#server.on("upgrade", (request, _stream, head) => this.#upgrade(request, head));
    this.#server.on("request", (request, response) => {
      const answer = this.#access.checkSource(request) ?? NOT_A_WEBSOCKET;
      response.writeHead(answer.status, headersOf(answer)).end(answer.message);
    });
  }

  get accessConfig(): AccessConfig {
    return this.#config;
  }

  async serve(): Promise<void> {
    this.#engine.addresses.push(`ws://${await listen(this.#server, this.#config, this.#engine.log)}`);
  }

  drain(): void {
    this.#server.close();
  }

  async stop(): Promise<void> {
    this.#server.close().closeAllConnections();
    this.#telemetry.close();
    await Promise.all([...this.#workers].map((worker) => worker.close()));
  }

  #upgrade(request: IncomingMessage, head: Buffer): void {
    const stream = request.socket.on("error", ignore);
    const path = request.url?.split("?", 1)[0] ?? "";
    const refusal = this.#server.listening ? this.#access.check(request) : SHUTTING_DOWN;
    if (/\/otel\/?$/.test(path) && (!refusal || refusal.code === "TOKEN_MISSING")) {
      this.#telemetry.accept(request, head, refusal !== undefined);
    } else if (refusal || path.includes("/ws/channels/")) {
      this.#refuse(request, refusal ?? NO_CHANNELS);
    } else {
      this.#upgrader.handleUpgrade(request, stream, head, (socket) => {
        const worker = new WorkerSocket(this.#engine, socket, stream);
        this.#workers.add(worker);
        void worker.closed.then(() => this.#workers.delete(worker));
      });
    }
  }

  #refuse({ socket }: IncomingMessage, refusal: Refusal): void {
    const { code, message } = refusal;
    if (Date.now() - (this.#refusalLoggedAt.get(code) ?? 0) >= REFUSAL_LOG_INTERVAL_MS) {
      this.#refusalLoggedAt.set(code, Date.now());
      this.#engine.log.warn({ address: socket.remoteAddress, code, error: message }, "A connection was refused");
    }
    refuseUpgrade(socket, refusal);
  }
}

/** The access settings of an engine's listeners, in order. Found by shape, because this package may be loaded twice. */
export function listenerAccess(engine: Engine): AccessConfig[] {
  return engine.lifecycle.workers.flatMap(({ worker }) => (worker as Partial<Listener>).accessConfig ?? []);
}
