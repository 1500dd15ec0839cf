import { Command } from "commander";
import { addRunCommand } from "./commands/run.ts";
import { addTriggerCommand } from "./commands/trigger.ts";
import { describeFailure } from "./failure.ts";
import { VERSION } from "./version.ts";

function flushed(stream: NodeJS.WriteStream): Promise<unknown> {
  return new Promise((resolve) => stream.on("error", resolve).write("", resolve));
}

/** Runs the `iii` command and ends the process. A command imports what it needs only once it is chosen. */
export async function main(argv: readonly string[]): Promise<never> {
  const program = new Command("iii").version(VERSION, "-v, --version").enablePositionalOptions();
  addRunCommand(program);
  addTriggerCommand(program);
  try {
    await program.parseAsync(argv);
  } catch (error) {
    process.stderr.write(`Error: ${describeFailure(error)}\n`);
    process.exitCode = 1;
  }
  await Promise.all([flushed(process.stdout), flushed(process.stderr)]);
  // A timer or socket that a third-party package left open must not keep the process alive.
  process.exit();
}
