import type { Command } from "commander";
import { addConnectionOptions, type ConnectionOptions } from "../client/connection-options.ts";
import type { ConfirmOptions } from "../terminal/confirm.ts";
import type { ListOptions } from "../terminal/list.ts";
import { jsonOption } from "./options.ts";

export type EngineCommandOptions = ConnectionOptions & ListOptions & ConfirmOptions;

/** For a call that works through a whole backlog. */
export const BULK_TIMEOUT_MS = 600_000;

/** Adds a command that talks to a running engine and has `--json`. */
export function engineCommand(parent: Command, usage: string, description: string, timeoutMs?: number): Command {
  const command = parent.command(usage).description(description).optionsGroup("Connection:");
  addConnectionOptions(command, timeoutMs);
  return command.optionsGroup("Options:").addOption(jsonOption());
}
