import { createServer, type Server } from "node:http";
import { getRequestListener } from "@hono/node-server";
import type { Worker } from "@iii-ts/core";
import { type Engine, messageOf } from "@iii-ts/core/worker";
import { AccessRule, listen, listenerAccess } from "@iii-ts/worker-manager/http";
import { type ConsoleConfig, followListeners, USUAL_PORT } from "../config.ts";
import { createApp } from "./app.ts";

export class ConsoleServer implements Worker {
  readonly #engine: Engine;
  readonly #config: ConsoleConfig;
  readonly #server: Server = createServer();

  constructor(engine: Engine, config: ConsoleConfig) {
    this.#engine = engine;
    this.#config = config;
  }

  check(): void {
    const access = new AccessRule(followListeners(this.#config, listenerAccess(this.#engine)));
    const app = createApp(this.#engine, access);
    this.#server.on("request", getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  }

  async serve(): Promise<void> {
    const { port } = this.#config;
    const address = await (port === undefined ? this.#listenAnywhere() : this.#listenOn(port));
    if (address) this.#engine.addresses.push(`http://${address}`);
  }

  drain(): void {
    this.#server.close();
  }

  stop(): void {
    this.#server.close().closeAllConnections();
  }

  #listenOn(port: number): Promise<string> {
    return listen(this.#server, { host: this.#config.host, port }, this.#engine.log);
  }

  /** Nobody asked for a particular port, so the lack of one must not stop the engine. */
  async #listenAnywhere(): Promise<string | undefined> {
    const { log } = this.#engine;
    try {
      return await this.#listenOn(USUAL_PORT).catch(async () => {
        const address = await this.#listenOn(0);
        log.info({ usual_port: USUAL_PORT }, "The console's usual port is taken, so it uses a free one");
        return address;
      });
    } catch (error) {
      log.warn({ error: messageOf(error) }, "The engine runs without its console");
      return undefined;
    }
  }
}
