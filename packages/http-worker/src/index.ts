import { registerWorker, type WorkerDefinition } from "@iii-ts/core";
import { type HttpConfig, httpConfig, NAME } from "./config.ts";
import { HttpWorker } from "./worker.ts";

export type { HttpConfig } from "./config.ts";

export const httpWorker: WorkerDefinition<HttpConfig> = {
  name: NAME,
  originalName: NAME,
  aliases: ["http", "modules::api::RestApiModule"],
  package: "@iii-ts/http-worker",
  schema: httpConfig,
  create: (engine, config) => new HttpWorker(engine, config),
};

registerWorker(httpWorker);
