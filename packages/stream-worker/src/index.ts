import { ConfigError, type Engine, registerWorker, type WorkerDefinition } from "@iii-ts/core";
import { STREAM_STORE } from "@iii-ts/store";
import { type StreamWorkerConfig, streamWorkerConfig, WORKER_NAME } from "./config.ts";
import { registerFunctions, registerTriggerTypes } from "./functions.ts";
import { Handlers } from "./handlers.ts";
import { StreamServer } from "./socket/server.ts";
import { StoredStreams } from "./stored/stored-streams.ts";

export type { StreamWorkerConfig };

function requireTransactions(engine: Engine): void {
  if (engine.plannedBackends.some(({ kind, lacks }) => kind === "state" && !lacks?.includes("transactional"))) return;
  throw new ConfigError([], `UNSUPPORTED: ${WORKER_NAME} needs an adapter that has transactions, such as file.`);
}

export const streamWorker: WorkerDefinition<StreamWorkerConfig> = {
  name: WORKER_NAME,
  originalName: WORKER_NAME,
  aliases: ["modules::stream::StreamModule", "modules::streams::StreamModule"],
  package: "@iii-ts/stream-worker",
  requires: [STREAM_STORE],
  schema: streamWorkerConfig,
  async create(engine, config) {
    const handlers = new Handlers(engine);
    const streams = config.bridge_url
      ? new (await import("./bridged-streams.ts")).BridgedStreams(engine, handlers, config)
      : new StoredStreams(engine, handlers);
    const server = new StreamServer(engine, config, streams, handlers);
    registerFunctions(engine, streams, handlers);
    registerTriggerTypes(engine, streams, handlers);
    return {
      check: () => requireTransactions(engine),
      async serve() {
        await handlers.serve();
        await server.listen();
      },
      drain: () => server.drain(),
      async stop() {
        server.stop();
        handlers.stop();
        await streams.stop();
      },
    };
  },
};

registerWorker(streamWorker);
