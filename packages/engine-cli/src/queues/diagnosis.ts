import type { JobView } from "@iii-ts/core/worker";
import type { InboxOverview } from "@iii-ts/jobs";
import { commandLine } from "../client/command-line.ts";
import type { ConnectionOptions } from "../client/connection-options.ts";
import { ifUnsupported } from "../client/unsupported.ts";
import type { Call } from "../client/with-engine.ts";
import { counted, json } from "../terminal/text.ts";
import { age, span } from "../terminal/time.ts";
import { addressOf, describeInbox } from "./inboxes.ts";

export interface Problem {
  code: "paused" | "no_worker" | "stopped" | "backlog" | "behind" | "retrying" | "dead_letters";
  cause: string;
  remedies: { purpose: string; command?: string }[];
}

export type Diagnosed = InboxOverview & { problems: Problem[] };

const DELAYED_SAMPLE = 10;
const LONGEST_ERROR = 200;

/** The error of one of the first few jobs with this status, if one has failed. */
async function sampleError(call: Call, inbox: InboxOverview, status: "dead" | "delayed"): Promise<string | undefined> {
  if (!inbox[status]) return undefined;
  const request = { ...addressOf(inbox), status, limit: status === "dead" ? 1 : DELAYED_SAMPLE };
  const page = await call<{ jobs: JobView[] }>("iii::queue::list_jobs", request).catch(ifUnsupported);
  const message = page?.jobs.find((job) => job.error)?.error?.message;
  return message && message.length > LONGEST_ERROR ? `${message.slice(0, LONGEST_ERROR)}…` : message;
}

function backlogOf(inbox: InboxOverview): string {
  if (inbox.waiting === undefined) return "its jobs wait";
  const oldest = inbox.oldest_at === undefined ? "" : `, the oldest for ${age(inbox.oldest_at)}`;
  return `${counted(inbox.waiting, "job")} waiting${oldest}`;
}

function absentWorker(inbox: InboxOverview, connection: ConnectionOptions): Problem {
  const { binding_id, missing_function, function_id = "", collecting, idle_ms } = inbox;
  const needed = json(missing_function ?? function_id);
  const fault = missing_function
    ? `No worker of this engine has the function ${needed}`
    : `No worker has held this binding${idle_ms ? ` for ${span(idle_ms)}` : ""}`;
  const remedies: Problem["remedies"] = [{ purpose: `Start the worker that registers ${needed}` }];
  if (binding_id) {
    remedies.push({
      purpose: "If it is gone for good",
      command: commandLine(connection, "bindings remove", [binding_id]),
    });
  } else {
    remedies.push({ purpose: "See the jobs", command: commandLine(connection, "queue jobs", [inbox.name]) });
  }
  const cause = `${fault}${collecting ? "" : ", and it collects no new events"}: ${backlogOf(inbox)}.`;
  return { code: collecting ? "no_worker" : "stopped", cause, remedies };
}

async function problemsOf(
  call: Call,
  inbox: InboxOverview,
  flags: string[],
  connection: ConnectionOptions,
): Promise<Problem[]> {
  const remedy = (purpose: string, command: string, ...more: string[]): Problem["remedies"][number] => ({
    purpose,
    command: commandLine(connection, command, [inbox.name], [...more, ...flags]),
  });
  const retryError = await sampleError(call, inbox, "delayed");
  const deadError = await sampleError(call, inbox, "dead");
  const problems: Problem[] = [];
  if (inbox.paused) {
    problems.push({
      code: "paused",
      cause: `Paused: ${backlogOf(inbox)}.`,
      remedies: [remedy("Resume it", "queue resume")],
    });
  }
  if (inbox.lacks_worker) problems.push(absentWorker(inbox, connection));
  else if (inbox.served === undefined && inbox.waiting) {
    const cause = `${backlogOf(inbox)}. The ${inbox.adapter} adapter does not tell which function they need.`;
    const done = `This engine has finished ${counted(inbox.attempts.done, "job")} of it`;
    const purpose = `${done}. If that number stands still, look for the function among those that workers have`;
    const command = commandLine(connection, "trigger", ["engine::functions::list"]);
    problems.push({ code: "backlog", cause, remedies: [{ purpose, command }] });
  }
  if (inbox.behind) {
    const remedies = inbox.running
      ? [
          remedy(
            "Add workers or raise its concurrency, and look for a handler that hangs",
            "queue jobs",
            "--status",
            "running",
          ),
        ]
      : [
          remedy(
            "Nothing is running. Look for a rate limit, or a FIFO group whose first job is delayed or dead",
            "queue jobs",
          ),
        ];
    problems.push({ code: "behind", cause: `Behind: ${backlogOf(inbox)}.`, remedies });
  }
  if (retryError !== undefined) {
    const remedies = [remedy("See them", "queue jobs", "--status", "delayed")];
    problems.push({
      code: "retrying",
      cause: `Jobs have failed and wait to be retried. One error: ${json(retryError)}`,
      remedies,
    });
  }
  if (inbox.dead) {
    const mayBlock = problems.every(({ code }) => code === "behind") && inbox.waiting && inbox.running === 0;
    const held = mayBlock ? `, and ${backlogOf(inbox)}. With on_dead: block, a dead letter holds up its group` : "";
    problems.push({
      code: "dead_letters",
      cause: `${counted(inbox.dead, "dead letter")}${held}.${deadError ? ` Latest error: ${json(deadError)}` : ""}`,
      remedies: [remedy("See them", "dlq list"), remedy("Fix the cause, then", "dlq redrive", "--all")],
    });
  }
  return problems;
}

/** Adds to each inbox what holds it up, why, and what to type. */
export function diagnose(
  call: Call,
  inboxes: readonly InboxOverview[],
  connection: ConnectionOptions,
): Promise<Diagnosed[]> {
  return Promise.all(
    inboxes.map(async (inbox) => {
      const isShared = inboxes.some((other) => other !== inbox && other.name === inbox.name);
      const flags = isShared && inbox.binding_id ? ["--binding", inbox.binding_id] : [];
      return { ...inbox, problems: await problemsOf(call, inbox, flags, connection) };
    }),
  );
}

/** A paragraph for each inbox that has problems, each after an empty line. */
export function describeProblems(inboxes: readonly Diagnosed[]): string[] {
  return inboxes
    .filter(({ problems }) => problems.length > 0)
    .flatMap((inbox) => [
      "",
      describeInbox(inbox).replace(/^./, (letter) => letter.toUpperCase()),
      ...inbox.problems.flatMap(({ cause, remedies }) => [
        `  ${cause}`,
        ...remedies.map(({ purpose, command }) => `    ${purpose}${command ? `: ${command}` : "."}`),
      ]),
    ]);
}
