import type { Command } from "commander";
import { Failure } from "../failure.ts";
import { jsonOption } from "./options.ts";

export function addInitCommand(program: Command): void {
  program
    .command("init [folder]")
    .description("write a starter project; files that exist are kept")
    .addOption(jsonOption())
    .action(async (folder, options) => (await import("../init/init.ts")).init(folder ?? ".", options));
}

export function addConfigCommands(program: Command): void {
  program
    .command("config")
    .description("check a config file")
    .command("check [file]")
    .description("find the faults that would stop a start, without opening a backend or a port")
    .option("-c, --config <file>", "another way to name the file (default: config.yaml or config.yml)")
    .addOption(jsonOption())
    .action(async (file, options) => {
      if (file !== undefined && options.config !== undefined) throw new Failure("Name one file.", "usage");
      await (await import("../check/check.ts")).checkConfig(file ?? options.config, options);
    });
}
