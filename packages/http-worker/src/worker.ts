import type { IncomingMessage, ServerResponse } from "node:http";
import { channelsOf } from "@iii-ts/channels";
import type { Engine, Worker } from "@iii-ts/core";
import { deferred } from "@iii-ts/core/protocol";
import { HttpHost } from "@iii-ts/http-host";
import { DurableStore } from "@iii-ts/store";
import { type HttpConfig, NAME } from "./config.ts";
import { Bodies } from "./requests/bodies.ts";
import { EventStreams } from "./requests/event-streams.ts";
import { Exchange, type Shared } from "./requests/exchange.ts";
import { Gate } from "./requests/gate.ts";
import { Slots } from "./requests/slots.ts";
import { Submissions } from "./requests/submissions.ts";
import { registerRouteFunctions } from "./routes/functions.ts";
import { routeOf, storesRequests } from "./routes/route.ts";
import { RouteTable } from "./routes/route-table.ts";
import { StoredRoutes } from "./routes/stored-routes.ts";

/** An upload has five minutes, and a second more for each of these that the limit allows. */
const SLOW_BYTES_PER_SECOND = 256 * 1024;
/** Longer than a load balancer's usual 60 s, so that it never sends a request on a connection that is closing. */
const KEEP_ALIVE_MS = 65_000;

export class HttpWorker implements Worker {
  readonly #shared: Shared;
  readonly #host: HttpHost;
  readonly #stored: StoredRoutes;
  readonly #idle = deferred();
  #open = 0;

  constructor(engine: Engine, config: HttpConfig) {
    const store = new DurableStore(engine, { worker: NAME, records: "http", kind: "http", prefersTarget: true });
    const routes = new RouteTable(engine);
    const submissions = new Submissions(engine, store, routes);
    const stored = new StoredRoutes(engine, store, routes, config.offline_retention);
    const access = {
      host: config.host,
      allowed_hosts: config.allowed_hosts,
      allowed_origins: [],
      auth: "none" as const,
    };
    const requestTimeout = 1000 * (300 + Math.ceil(config.max_upload_bytes / SLOW_BYTES_PER_SECOND));
    const server = {
      requestTimeout,
      keepAliveTimeout: KEEP_ALIVE_MS,
      keepAlive: true,
      keepAliveInitialDelay: KEEP_ALIVE_MS,
    };
    this.#host = new HttpHost(engine, access, { server, answer: this.#answer });
    this.#stored = stored;
    this.#shared = {
      engine,
      config,
      routes,
      submissions,
      gate: new Gate(config, this.#host.access),
      channels: channelsOf(engine),
      bodies: new Bodies(config.max_upload_bytes),
      slots: new Slots(config.concurrency_request_limit),
      middleware: config.middleware.toSorted((a, b) => a.priority - b.priority).map(({ function_id }) => function_id),
      eventStreams: new EventStreams(engine),
    };
    engine.registerTriggerType(
      {
        id: "http",
        description: "Runs a function for each request to a method and a path",
        async register(trigger) {
          const route = routeOf(engine, trigger);
          submissions.check(route);
          routes.hold(trigger, route);
          const saved = stored.sync();
          if (storesRequests(route)) await saved;
        },
        unregister(trigger, end) {
          const route = routes.release(trigger);
          void (route && end === "unregistered" ? stored.end(route) : stored.sync());
        },
      },
      NAME,
    );
    registerRouteFunctions(engine, routes, stored);
  }

  async serve(): Promise<void> {
    await this.#stored.start();
    await this.#host.listen(this.#shared.config.port, "http", "HTTP routes");
  }

  async drain(deadline: Promise<void>): Promise<void> {
    this.#host.drain();
    this.#stored.stop();
    this.#shared.eventStreams.review();
    if (this.#open > 0) await Promise.race([this.#idle.promise, deadline]);
  }

  stop(): void {
    this.#stored.stop();
    this.#host.stop();
  }

  readonly #answer = (request: IncomingMessage, response: ServerResponse): void => {
    this.#open++;
    void new Exchange(this.#shared, request, response).run().then(this.#onAnswered);
  };

  readonly #onAnswered = (): void => {
    if (--this.#open === 0 && this.#shared.engine.lifecycle.isShuttingDown) this.#idle.resolve();
  };
}
