import type { Command } from "commander";
import { addConnectionOptions } from "../client/connection-options.ts";
import { jsonOption } from "./options.ts";

/** For a call that works through a whole backlog. */
export const BULK_TIMEOUT_MS = 600_000;

/** Adds a command that talks to a running engine and has `--json`. */
export function engineCommand(parent: Command, usage: string, description: string, timeoutMs?: number): Command {
  const command = parent.command(usage).description(description).optionsGroup("Connection:");
  addConnectionOptions(command, timeoutMs);
  return command.optionsGroup("Options:").addOption(jsonOption());
}
