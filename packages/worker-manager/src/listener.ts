import type { IncomingMessage } from "node:http";
import { ChannelSockets } from "@iii-ts/channels";
import type { Engine, Worker } from "@iii-ts/core";
import { HANDOVER_HEADER, LIFELINE_HEADER, LINK_HEADER, PACKING_HEADER, SOCKET_OPTIONS } from "@iii-ts/core/protocol";
import { HttpHost, LISTENER_LABEL, listenerAccess, type Refusal, respond } from "@iii-ts/http-host";
import { mountMetrics, mountProbes, TelemetrySockets } from "@iii-ts/observability";
import { WebSocketServer } from "ws";
import type { ListenerConfig } from "./config.ts";
import { WorkerSocket } from "./worker-socket.ts";

/** Each asks for an addition to iii's protocol. */
const CONFIRMED_HEADERS = [PACKING_HEADER, LINK_HEADER, LIFELINE_HEADER, HANDOVER_HEADER];

const NOT_A_WEBSOCKET: Refusal = {
  status: 426,
  code: "UPGRADE_REQUIRED",
  message: "This is an iii engine, which speaks WebSocket. Connect with registerWorker() or `iii trigger`.",
};
/** Expected behind a load balancer, where the client tries again. */
const UNKNOWN_LINK: Refusal = {
  status: 404,
  code: "UNKNOWN_LINK",
  message: "This engine has no such link.",
  isRoutine: true,
};

/** One port, for workers, probes and scrapes. It stays open while the engine drains, for the probes. */
export class Listener implements Worker {
  readonly #engine: Engine;
  readonly #config: ListenerConfig;
  readonly #host: HttpHost;
  readonly #upgrader = new WebSocketServer({ ...SOCKET_OPTIONS, noServer: true, clientTracking: false });
  readonly #workers = new Set<WorkerSocket>();
  readonly #workersByKey = new Map<unknown, WorkerSocket>();
  readonly #telemetry: TelemetrySockets;
  readonly #channels: ChannelSockets;

  constructor(engine: Engine, config: ListenerConfig) {
    const timeoutMs = config.handshake_timeout_ms;
    const connectionsCheckingInterval = Math.min(timeoutMs, 1000);
    const server = { headersTimeout: timeoutMs, requestTimeout: timeoutMs, connectionsCheckingInterval };
    const host = new HttpHost(engine, config, { server });
    this.#engine = engine;
    this.#config = config;
    this.#host = host;
    this.#channels = new ChannelSockets(engine);
    this.#telemetry = new TelemetrySockets(
      engine,
      timeoutMs,
      (address) => [...this.#workers].filter(({ remoteAddress }) => remoteAddress === address).length,
    );
    this.#upgrader.on("headers", (lines, { headers }) => {
      for (const name of CONFIRMED_HEADERS) if (headers[name]) lines.push(`${name}: 1`);
    });
    listenerAccess(engine).push(config);

    mountProbes(host, engine);
    mountMetrics(host, engine);
    host.mount((app) => app.all("*", () => respond(NOT_A_WEBSOCKET)));
    host.mountUpgrade({
      matches: (_path, { headers }) => Boolean(headers[LIFELINE_HEADER]),
      accept: (request, head) => this.#acceptLifeline(request, head),
      // A shutdown waits for the handler that blocks.
      isOpenDuringShutdown: true,
    });
    host.mountUpgrade(this.#channels);
    host.mountUpgrade(this.#telemetry);
    host.mountUpgrade({ matches: () => true, accept: (request, head) => this.#acceptWorker(request, head) });
  }

  serve(): Promise<void> {
    return this.#host.listen(this.#config.port, "ws", LISTENER_LABEL);
  }

  drain(): void {
    for (const { session } of this.#workers) session.handover?.begin();
  }

  async finish(): Promise<void> {
    const handovers = [...this.#workers].flatMap(({ session }) => session.handover ?? []);
    await Promise.all(handovers.map((handover) => handover.windDown()));
    await Promise.all(handovers.map((handover) => handover.finish()));
  }

  async stop(): Promise<void> {
    this.#host.stop();
    this.#channels.close();
    await Promise.all([this.#telemetry.close(), ...[...this.#workers].map((worker) => worker.close())]);
  }

  #acceptWorker(request: IncomingMessage, head: Buffer): undefined {
    this.#upgrader.handleUpgrade(request, request.socket, head, (socket) => {
      const worker = new WorkerSocket(this.#engine, socket, request, this.#config.max_silence_ms);
      const key = request.headers[LINK_HEADER];
      this.#workers.add(worker);
      if (key) this.#workersByKey.set(key, worker);
      void worker.closed.then(() => {
        this.#workers.delete(worker);
        this.#workersByKey.delete(key);
      });
    });
  }

  #acceptLifeline(request: IncomingMessage, head: Buffer): Refusal | undefined {
    const worker = this.#workersByKey.get(request.headers[LIFELINE_HEADER]);
    if (!worker) return UNKNOWN_LINK;
    this.#upgrader.handleUpgrade(request, request.socket, head, (socket) => worker.acceptLifeline(socket));
    return undefined;
  }
}
