import { registerWorker, type WorkerDefinition } from "@iii-ts/core";
import { type ConsoleConfig, consoleConfig } from "./config.ts";
import { consoleServer } from "./server/console-server.ts";

export type { ConsoleConfig } from "./config.ts";

export const consoleWorker: WorkerDefinition<ConsoleConfig> = {
  name: "iii-console",
  package: "@iii-ts/console-worker",
  schema: consoleConfig,
  create: consoleServer,
};

registerWorker(consoleWorker);
