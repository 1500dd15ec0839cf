import { type Command, Option } from "commander";
import { BULK_TIMEOUT_MS, engineCommand } from "./engine-command.ts";
import { jsonOption, yesOption } from "./options.ts";

const CONFIG_HELP = "the engine's config file (default: config.yaml or config.yml, if there is one)";

export function addDataCommands(program: Command): void {
  engineCommand(program, "backup <folder>", "copy a file-backed engine's data into a new folder", BULK_TIMEOUT_MS)
    .addOption(new Option("--stopped", "read the files of a stopped engine").conflicts(["url", "address", "port"]))
    .option("-c, --config <file>", `with --stopped: ${CONFIG_HELP}`)
    .option("--files-only", "go ahead although some data is in other backends")
    .action(async (folder, options) => (await import("../maintenance/backup/backup.ts")).backup(folder, options));

  program
    .command("restore <folder>")
    .description("put a backup in place of a stopped engine's data, which is kept aside")
    .option("-c, --config <file>", CONFIG_HELP)
    .addOption(yesOption())
    .addOption(jsonOption())
    .action(async (folder, options) => (await import("../maintenance/backup/restore.ts")).restore(folder, options));

  program
    .command("migrate")
    .description("copy a stopped deployment's state and jobs to other backends")
    .requiredOption("--from <file>", "the config that it ran with")
    .requiredOption("--to <file>", "the config that it will run with")
    .addOption(jsonOption())
    .action(async (options) => (await import("../maintenance/migrate/migrate.ts")).migrate(options));

  const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];
  program
    .command("import")
    .description("copy in the state, streams and jobs that the original iii left where a config points")
    .option("-c, --config <file>", CONFIG_HELP)
    .option("--stream <name>", "a stream's name, where colons leave it unclear; repeatable", repeated)
    .option("--subscriber <topic=function>", "who gets a topic's jobs, where that is unclear; repeatable", repeated)
    .option("--partial", "leave out what cannot be imported, and list it")
    .option("--replace", "first delete all that this engine has stored")
    .addOption(yesOption())
    .addOption(jsonOption())
    .action(async (options) =>
      (await import("../maintenance/import/import.ts")).importData({ stream: [], subscriber: [], ...options }),
    );

  program
    .command("move")
    .description("move a stopped deployment's scopes, queues and topics to the entries that its config gives them")
    .option("-c, --config <file>", CONFIG_HELP)
    .addOption(new Option("--prefer <side>", "which value stays of a key that both have").choices(["source", "target"]))
    .addOption(new Option("--discard", "delete the data that is in the wrong place instead").conflicts("prefer"))
    .addOption(yesOption())
    .addOption(jsonOption())
    .action(async (options) => (await import("../maintenance/move/move.ts")).move(options));
}
