import { type Command, Option } from "commander";
import type { ConfigChoice } from "../config/find.ts";
import { Failure } from "../failure.ts";
import { catchStopSignals } from "../host/stop-signals.ts";

/** `iii` with no subcommand. */
export function addRunCommand(program: Command): void {
  program
    .description("Runs an engine for reactive state and durable queues.")
    .option("-c, --config <file>", "the config file (default: config.yaml or config.yml, if there is one)")
    .addOption(new Option("--use-default-config", "read no config file").conflicts("config"))
    // Scripts written for iii pass this. Nothing here checks for updates.
    .addOption(new Option("--no-update-check").hideHelp())
    .helpCommand(true)
    .allowExcessArguments()
    .hook("preSubcommand", (_, subcommand) => {
      if (program.opts<ConfigChoice>().config === undefined) return;
      throw new Failure(
        `--config before "${subcommand.name()}" has no effect. See: iii ${subcommand.name()} --help`,
        "usage",
      );
    })
    .action(async (choice: ConfigChoice) => {
      const [stray] = program.args;
      if (stray !== undefined) {
        const known = program.commands.map((command) => command.name()).join(", ");
        throw new Failure(
          `Unknown command "${stray}". Commands: ${known}. To run a config file: iii --config FILE`,
          "usage",
        );
      }
      const stopRequest = catchStopSignals();
      const { runEngine } = await import("../host/run-engine.ts");
      await runEngine(choice, stopRequest);
    });
}
