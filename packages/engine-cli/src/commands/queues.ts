import { type Command, Option } from "commander";
import { BULK_TIMEOUT_MS, engineCommand } from "./engine-command.ts";
import { limitOption, yesOption } from "./options.ts";

const binding = (): Option => new Option("--binding <id>", "only this binding of the topic or trigger");

export function addQueueCommands(program: Command): void {
  const queue = program.command("queue").description("inspect and control queues, topics and triggers' backlogs");

  engineCommand(queue, "list", "show every backlog, what is stuck, and how to fix it").action(async (options) =>
    (await import("../queues/lists.ts")).listQueues(options),
  );

  engineCommand(queue, "jobs <name>", "list jobs")
    .addOption(
      new Option("--status <status>", "(default: all but done)").choices([
        "running",
        "waiting",
        "delayed",
        "dead",
        "done",
      ]),
    )
    .addOption(binding())
    .addOption(limitOption())
    .action(async (name, options) => (await import("../queues/jobs.ts")).listJobs(name, options));

  engineCommand(queue, "job <name> <id>", "show one job, with its attempts").action(async (name, id, options) =>
    (await import("../queues/history.ts")).showJob(name, id, options),
  );

  engineCommand(queue, "history <name>", "list finished jobs, latest first")
    .option("--function <id>", "only the jobs of this function")
    .option("--tag <tag>", "only the jobs with this tag; repeat it for several", (tag, tags: string[] = []) => [
      ...tags,
      tag,
    ])
    .addOption(limitOption())
    .action(async (name, options) => (await import("../queues/history.ts")).listHistory(name, options));

  for (const [verb, description] of [
    ["pause", "stop starting jobs, on every engine; new ones are still stored"],
    ["resume", "start jobs again after a pause"],
  ] as const) {
    engineCommand(queue, `${verb} <name>`, description)
      .addOption(binding())
      .action(async (name, options) => (await import("../queues/control.ts")).pauseOrResume(verb, name, options));
  }

  engineCommand(queue, "reassign <name> <from> <to>", "hand one function's backlog to another", BULK_TIMEOUT_MS).action(
    async (name, from, to, options) => (await import("../queues/control.ts")).reassign(name, from, to, options),
  );

  engineCommand(queue, "purge <name>", "delete the waiting and delayed jobs", BULK_TIMEOUT_MS)
    .addOption(binding())
    .addOption(yesOption())
    .action(async (name, options) => (await import("../queues/control.ts")).purge(name, options));
}

export function addDeadLetterCommands(program: Command): void {
  const dlq = program.command("dlq").description("list, redrive and discard dead letters");

  engineCommand(dlq, "list [name]", "list dead letters with their errors, newest first")
    .addOption(binding())
    .addOption(limitOption())
    .action(async (name, options) => (await import("../queues/jobs.ts")).listDeadLetters(name, options));

  engineCommand(dlq, "errors <name>", "count dead letters by error", BULK_TIMEOUT_MS)
    .addOption(binding())
    .action(async (name, options) => (await import("../queues/dead-letters.ts")).listErrors(name, options));

  for (const [verb, description] of [
    ["redrive", "run dead letters again"],
    ["discard", "delete dead letters"],
  ] as const) {
    const command = engineCommand(dlq, `${verb} <name> [ids...]`, description, BULK_TIMEOUT_MS)
      .option("--all", "every dead letter, in place of ids")
      .option("--error <id>", "those with this error, by its id in dlq errors")
      .addOption(binding())
      .action(async (name, ids, options) =>
        (await import("../queues/dead-letters.ts")).resolve(verb, name, ids, options),
      );
    if (verb === "discard") command.addOption(yesOption());
  }
}

export function addBindingCommands(program: Command): void {
  const bindings = program.command("bindings").description("list and remove topic, state and cron triggers");

  engineCommand(bindings, "list", "show each binding, its backlog, and whether a worker serves it").action(
    async (options) => (await import("../queues/lists.ts")).listBindings(options),
  );

  engineCommand(bindings, "remove <id>", "delete a binding that no worker holds, with its backlog", BULK_TIMEOUT_MS)
    .addOption(yesOption())
    .action(async (id, options) => (await import("../queues/control.ts")).removeBinding(id, options));
}
