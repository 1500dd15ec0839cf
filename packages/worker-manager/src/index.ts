import { registerWorker, type WorkerDefinition } from "@iii-ts/core";
import { serveBackups } from "@iii-ts/maintenance";
import { type ListenerConfig, listenerConfig } from "./config.ts";
import { Listener } from "./listener.ts";

export type { ListenerConfig } from "./config.ts";

export const workerManager: WorkerDefinition<ListenerConfig> = {
  name: "iii-worker-manager",
  originalName: "iii-worker-manager",
  aliases: ["modules::worker::WorkerModule"],
  schema: listenerConfig,
  create(engine, config) {
    serveBackups(engine);
    return new Listener(engine, config);
  },
};

registerWorker(workerManager);
