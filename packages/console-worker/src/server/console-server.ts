import type { Engine, Worker } from "@iii-ts/core";
import { messageOf } from "@iii-ts/core/protocol";
import { oncePerEngine } from "@iii-ts/core/worker";
import { HttpHost, listenerAccess } from "@iii-ts/http-host";
import { declareRecords } from "@iii-ts/store";
import { type ConsoleConfig, followListeners, USUAL_PORT } from "../config.ts";
import { PASS_RECORDS, Passes } from "./passes.ts";
import { refuse } from "./refuse.ts";

/** Nobody asked for a particular port, so the lack of one must not stop the engine. */
async function listenAnywhere(listenOn: (port: number) => Promise<void>, { log }: Engine): Promise<void> {
  try {
    await listenOn(USUAL_PORT).catch(async () => {
      await listenOn(0);
      log.info({ usual_port: USUAL_PORT }, "The console's usual port is taken, so it uses a free one");
    });
  } catch (error) {
    log.warn({ error: messageOf(error) }, "The engine runs without its console");
  }
}

const declarePasses = oncePerEngine((engine) => {
  declareRecords(engine, PASS_RECORDS);
  return PASS_RECORDS;
});

export function consoleServer(engine: Engine, config: ConsoleConfig): Worker {
  declarePasses(engine);
  // Made once all listeners exist, because its access rule follows theirs.
  let host: HttpHost | undefined;
  const listenOn = async (port: number): Promise<void> => host?.listen(port, "http", "Console");
  return {
    check() {
      const rule = followListeners(config, listenerAccess(engine));
      const passes = new Passes(engine, rule.token);
      host = new HttpHost(engine, rule, { refuse });
      const { access } = host;
      host.mount(async (app) => (await import("./routes.ts")).addRoutes(app, engine, access, passes));
    },
    serve: () => (config.port === undefined ? listenAnywhere(listenOn, engine) : listenOn(config.port)),
    drain: () => host?.drain(),
    stop: () => host?.stop(),
  };
}
