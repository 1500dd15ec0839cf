import { once } from "node:events";
import { createServer, type IncomingMessage, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { ConfigError, codeOf, type Engine, ignore, messageOf, SOCKET_OPTIONS, type Worker } from "@iii-ts/core";
import { WebSocketServer } from "ws";
import { AccessRule, type Refusal } from "./access.ts";
import { bracketed } from "./addresses.ts";
import type { ListenerConfig } from "./config.ts";
import { headersOf, NO_CHANNELS, NOT_A_WEBSOCKET, refuseUpgrade, SHUTTING_DOWN } from "./http-answers.ts";
import { TelemetrySockets } from "./telemetry-sockets.ts";
import { WorkerSocket } from "./worker-socket.ts";

const REFUSAL_LOG_INTERVAL_MS = 60_000;

function listenError(cause: unknown, { host, port }: ListenerConfig): ConfigError {
  const address = `${bracketed(host)}:${port}`;
  const code = codeOf(cause);
  const problem =
    code === "EADDRINUSE"
      ? `${address} is already in use, perhaps by another engine. Stop that program, or choose another port.`
      : `Cannot listen on ${address} (${messageOf(cause)}). Choose an address of this machine and a port that you may use.`;
  return new ConfigError([code === "EADDRINUSE" || code === "EACCES" ? "port" : "host"], problem, { cause });
}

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

  async serve(): Promise<void> {
    try {
      await once(this.#server.listen(this.#config.port, this.#config.host), "listening");
    } catch (error) {
      throw listenError(error, this.#config);
    }
    this.#server.on("error", (error) =>
      this.#engine.log.error({ error: error.message }, "Accepting a connection failed"),
    );
    const { address, port } = this.#server.address() as AddressInfo;
    this.#engine.addresses.push(`ws://${bracketed(address)}:${port}`);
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
