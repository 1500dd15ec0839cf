import type { Command } from "commander";
import { engineCommand } from "./engine-command.ts";

export function addStatusCommand(program: Command): void {
  engineCommand(program, "status", "say whether a running engine is ready, what is stuck, and how to fix it").action(
    async (options) => (await import("../status/status.ts")).status(options),
  );
}
