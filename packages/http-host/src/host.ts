import { createServer, type IncomingMessage, type RequestListener, type Server, type ServerOptions } from "node:http";
import type { Engine } from "@iii-ts/core";
import { ignore, messageOf } from "@iii-ts/core/protocol";
import { throttledWarnings, type Warn } from "@iii-ts/core/worker";
import { type AccessConfig, AccessRule, type Refusal } from "./access.ts";
import { lastResponseTo, refuseUpgrade } from "./answers.ts";
import type { Routes, Routing } from "./app.ts";
import { listen } from "./listen.ts";
import { labelsOf } from "./services.ts";

/** Takes over the WebSocket upgrades that it matches. */
export interface Upgrade {
  matches(path: string, request: IncomingMessage): boolean;
  /** For a request that has passed the access rule. */
  accept(request: IncomingMessage, head: Buffer): Refusal | undefined;
  /** For one that lacks only a token. Without this, it is refused. */
  acceptAnonymous?(request: IncomingMessage, head: Buffer): void;
  /** It checks a key of its own, in place of the token. */
  hasOwnKey?: boolean;
  /** No part of the access rule applies, because it has a rule of its own. */
  isOpen?: boolean;
  isOpenDuringShutdown?: boolean;
}

interface HostOptions extends Pick<Routing, "refuse"> {
  server?: ServerOptions;
  /** Takes every request in place of mounted routes, and applies the access rule itself. */
  answer?: RequestListener;
}

const SHUTTING_DOWN: Refusal = {
  status: 503,
  code: "SHUTTING_DOWN",
  message: "The engine is shutting down.",
  isRoutine: true,
};
const NO_SOCKET: Refusal = { status: 404, code: "NOT_FOUND", message: "There is no WebSocket at this path." };

/** One port under one access rule, on which routes and upgrades are mounted before it listens. */
export class HttpHost {
  readonly access: AccessRule;
  readonly #engine: Engine;
  readonly #config: AccessConfig;
  readonly #server: Server;
  readonly #routing: Routing;
  readonly #upgrades: Upgrade[] = [];
  readonly #warn: Warn;
  #app: Promise<RequestListener> | undefined;

  /** Throws a `ConfigError` for a config that would leave the port open by accident. */
  constructor(engine: Engine, config: AccessConfig, options: HostOptions = {}) {
    this.access = new AccessRule(config);
    this.#engine = engine;
    this.#config = config;
    this.#routing = { open: [], guarded: [], refuse: options.refuse };
    this.#warn = throttledWarnings(engine.log);
    this.#server = createServer(options.server ?? {}, options.answer ?? this.#answer);
  }

  /** Other sites and foreign host names never reach these routes. One that holds data also calls `access.check`. */
  mount(routes: Routes): void {
    this.#routing.guarded.push(routes);
  }

  /** For routes to which no part of the access rule applies, such as probes. */
  mountOpen(routes: Routes): void {
    this.#routing.open.push(routes);
  }

  /** The first that matches gets the request. */
  mountUpgrade(upgrade: Upgrade): void {
    if (this.#upgrades.push(upgrade) > 1) return;
    this.#server.on("upgrade", (request, _stream, head) => {
      request.socket.on("error", ignore);
      // Some HTTP clients offer HTTP/2 with every request, and expect a plain answer from a server that declines.
      if (request.headers.upgrade?.toLowerCase() === "websocket") this.#upgrade(request, head);
      else this.#answer(request, lastResponseTo(request));
    });
  }

  /**
   * Adds the address to the engine's, under a label such as "Console".
   * Fails with a `ConfigError` that points at `host` or `port`.
   */
  async listen(port: number, scheme: "http" | "ws", label: string): Promise<void> {
    const url = `${scheme}://${await listen(this.#server, { host: this.#config.host, port }, this.#engine.log)}`;
    labelsOf(this.#engine).set(url, label);
    this.#engine.addresses.push(url);
  }

  /** Takes no new connection. */
  drain(): void {
    this.#server.close();
  }

  /** Ends every connection but the upgraded ones, which belong to those who accepted them. */
  stop(): void {
    this.#server.close().closeAllConnections();
  }

  /** Hono and the routes load at the first request, so that they cost a start nothing. */
  readonly #answer: RequestListener = (request, response) => {
    const { log } = this.#engine;
    this.#app ??= import("./app.ts").then(({ createApp }) => createApp(this.#routing, this.access, log));
    this.#app
      .then((app) => app(request, response))
      .catch((error) => {
        log.error({ error: messageOf(error) }, "The HTTP routes failed to load");
        response.writeHead(500).end();
      });
  };

  #upgrade(request: IncomingMessage, head: Buffer): void {
    const [path = ""] = (request.url ?? "").split("?", 1);
    const upgrade = this.#upgrades.find((each) => each.matches(path, request));
    const isClosed = this.#engine.lifecycle.isShuttingDown && !upgrade?.isOpenDuringShutdown;
    const check = upgrade?.hasOwnKey ? "checkSource" : "check";
    const denial = isClosed ? SHUTTING_DOWN : upgrade?.isOpen ? undefined : this.access[check](request);
    if (denial?.code === "TOKEN_MISSING" && upgrade?.acceptAnonymous) {
      upgrade.acceptAnonymous(request, head);
      return;
    }
    const refusal = denial ?? (upgrade ? upgrade.accept(request, head) : NO_SOCKET);
    if (!refusal) return;
    const { code, message, isRoutine } = refusal;
    const fields = { address: request.socket.remoteAddress, code, error: message };
    if (!isRoutine) this.#warn(fields, "A connection was refused", code);
    refuseUpgrade(request.socket, refusal);
  }
}
