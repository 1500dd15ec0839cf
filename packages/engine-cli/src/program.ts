import { Command, CommanderError } from "commander";
import { addDataCommands } from "./commands/data.ts";
import { addConfigCommands, addInitCommand } from "./commands/project.ts";
import { addBindingCommands, addDeadLetterCommands, addQueueCommands } from "./commands/queues.ts";
import { addRunCommand } from "./commands/run.ts";
import { addStateCommands } from "./commands/state.ts";
import { addStatusCommand } from "./commands/status.ts";
import { addTriggerCommand } from "./commands/trigger.ts";
import { addWorkflowCommands } from "./commands/workflows.ts";
import { describeFailure, EXIT, Failure } from "./failure.ts";
import { printableLines } from "./terminal/text.ts";
import { VERSION } from "./version.ts";

function createProgram(): Command {
  const program = new Command("iii")
    .version(VERSION, "-v, --version")
    .enablePositionalOptions()
    .exitOverride()
    .showHelpAfterError("For usage, add --help.")
    .configureOutput({ outputError: (text, write) => write(printableLines(text.replace(/^error/, "Error"))) });
  addInitCommand(program);
  addConfigCommands(program);
  addStatusCommand(program);
  addTriggerCommand(program);
  addStateCommands(program);
  addWorkflowCommands(program);
  addQueueCommands(program);
  addDeadLetterCommands(program);
  addBindingCommands(program);
  addDataCommands(program);
  // Last, or the others would inherit its tolerance of stray arguments.
  addRunCommand(program);
  return program;
}

/** Runs one command line, and gives its exit code. A command imports what it needs only once it is chosen. */
export async function runProgram(args: readonly string[]): Promise<number> {
  try {
    await createProgram().parseAsync(args, { from: "user" });
    return EXIT.ok;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.ok : EXIT.usage;
    process.stderr.write(`Error: ${printableLines(describeFailure(error))}\n`);
    return EXIT[error instanceof Failure ? error.kind : "failed"];
  }
}
