import { ConfigError, registerWorker, type WorkerDefinition } from "@iii-ts/core";
import { type ExecConfig, execConfig } from "./config.ts";
import { Supervisor } from "./supervisor.ts";

export { ProcessGroup } from "./process-group.ts";
export type { ExecConfig };

export const execWorker: WorkerDefinition<ExecConfig> = {
  name: "iii-exec",
  originalName: "iii-exec",
  aliases: ["modules::shell::ExecModule"],
  package: "@iii-ts/exec-worker",
  schema: execConfig,
  create(engine, config) {
    if (process.platform !== "win32") return new Supervisor(engine, config);
    throw new ConfigError([], "iii-exec needs a POSIX shell. Use WSL, or remove it and start the commands yourself.");
  },
};

registerWorker(execWorker);
