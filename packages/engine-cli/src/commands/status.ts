import type { Command } from "commander";
import { engineCommand } from "./engine-command.ts";

export function addStatusCommand(program: Command): void {
  engineCommand(program, "status", "say whether the engines are ready, what is stuck, and how to fix it")
    .option("--check", "for monitoring: exit with 8 if jobs or runs are stuck, and with 9 if that cannot be told")
    .action(async (options) => (await import("../status/status.ts")).status(options));
}
