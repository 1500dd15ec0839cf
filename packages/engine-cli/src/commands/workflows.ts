import { RUN_STATUSES } from "@iii-ts/protocol";
import { type Command, Option } from "commander";
import { BULK_TIMEOUT_MS, engineCommand } from "./engine-command.ts";
import { limitOption, yesOption } from "./options.ts";

const CHECK_HELP = `
The command starts your worker, as in: iii workflow check -- node dist/worker.js
It is connected to a stand-in for the engine, where it gets no work and its writes are thrown away.`;

export function addWorkflowCommands(program: Command): void {
  const workflow = program.command("workflow").description("find, inspect and steer the runs of workflows");
  const runCommand = (usage: string, description: string, timeoutMs?: number): Command =>
    engineCommand(workflow, usage, description, timeoutMs).option(
      "-w, --workflow <id>",
      "the run's workflow, if several have a run with this id",
    );

  engineCommand(workflow, "list [workflow]", "list a workflow's runs, or the workflows with their counts")
    .addOption(
      new Option("--status <status>", "only these runs; of every workflow, if none is named").choices(RUN_STATUSES),
    )
    .option("--prefix <text>", "only runs whose ids start with this")
    .addOption(limitOption())
    .action(async (name, options) => (await import("../workflows/list.ts")).list(name, options));

  engineCommand(workflow, "find <id>", "list the runs with this id, in every workflow").action(async (id, options) =>
    (await import("../workflows/list.ts")).find(id, options),
  );

  runCommand("show <id>", "show a run, what it waits for, and its timeline")
    .addOption(limitOption("show this many of the latest entries, or all (default: 100 on a terminal, else all)"))
    .action(async (id, options) => (await import("../workflows/show.ts")).show(id, options));

  engineCommand(workflow, "start <workflow> [input]", "start a run with a JSON input; - reads it from standard input")
    .option("--id <id>", "the run's id; start nothing if a run has it (default: a new one)")
    .option("--key <key>", "take turns with the other runs that have this key")
    .option("--text", "give the input as a string, whatever it looks like")
    .action(async (name, input, options) => (await import("../workflows/control.ts")).start(name, input, options));

  runCommand("signal <id> <name> [data]", "send a run a signal with JSON data; - reads it from standard input")
    .option("--text", "send the data as a string, whatever it looks like")
    .option("--idempotency-key <key>", "send nothing if the run got a signal with this key before")
    .action(async (id, name, data, options) =>
      (await import("../workflows/control.ts")).signal(id, name, data, options),
    );

  runCommand("cancel <id>", "stop a run, and undo its steps")
    .addOption(yesOption())
    .action(async (id, options) => (await import("../workflows/control.ts")).cancel(id, options));

  runCommand("resume [id]", "continue a paused run", BULK_TIMEOUT_MS)
    .option("--all", "every paused run of --workflow, in place of an id")
    .action(async (id, options) => (await import("../workflows/control.ts")).resume(id, options));

  runCommand("restart <id>", "run an ended or paused run again")
    .option("--from <step>", "keep the results before the first step of this name")
    .addOption(yesOption())
    .action(async (id, options) => (await import("../workflows/control.ts")).restart(id, options));

  engineCommand(workflow, "check <command...>", "replay the open runs on a new build, and list those that would pause")
    .usage("[options] -- <command...>")
    .option("-w, --workflow <id>", "only this workflow; repeat it for several", (id, ids: string[] = []) => [
      ...ids,
      id,
    ])
    .addHelpText("after", CHECK_HELP)
    .action(async (command, options) => (await import("../workflows/check.ts")).check(command, options));
}
