import type { Fault, InboxOverview } from "@iii-ts/jobs";
import type { JobView } from "@iii-ts/protocol";
import { commandLine } from "../client/command-line.ts";
import type { ConnectionOptions } from "../client/connection-options.ts";
import { ifUnsupported } from "../client/unsupported.ts";
import type { Call } from "../client/with-engine.ts";
import { counted, json } from "../terminal/text.ts";
import { age, span } from "../terminal/time.ts";
import { addressOf, describeInbox } from "./inboxes.ts";

interface Remedy {
  purpose: string;
  command?: string;
}

/** One of the engine's faults, in words. */
interface Problem {
  code: Fault["code"];
  cause: string;
  remedies: Remedy[];
}

export type Diagnosed = InboxOverview & { problems: Problem[] };

const LONGEST_ERROR = 200;

/** The overview leaves it out, because a broker has to read its dead letters to list them. */
async function latestError(call: Call, inbox: InboxOverview): Promise<string> {
  const request = { ...addressOf(inbox), status: "dead", limit: 1 };
  const page = await call<{ jobs: JobView[] }>("iii::queue::list_jobs", request).catch(ifUnsupported);
  const message = page?.jobs[0]?.error?.message;
  if (!message) return "";
  return ` Latest error: ${json(message.length > LONGEST_ERROR ? `${message.slice(0, LONGEST_ERROR)}…` : message)}`;
}

function backlogOf({ waiting, delayed, oldest_at }: Pick<InboxOverview, "waiting" | "delayed" | "oldest_at">): string {
  if (waiting === undefined) return "its jobs wait";
  if (waiting === 0 && delayed) return `${counted(delayed, "job")} delayed`;
  return `${counted(waiting, "job")} waiting${oldest_at === undefined ? "" : `, the oldest for ${age(oldest_at)}`}`;
}

async function explain(
  fault: Fault,
  inbox: InboxOverview,
  { call, connection, flags }: { call: Call; connection: ConnectionOptions; flags: string[] },
): Promise<[cause: string, ...Remedy[]]> {
  const { name, binding_id, idle_ms } = inbox;
  const remedy = (purpose: string, command: string, ...more: string[]): Remedy => ({
    purpose,
    command: commandLine(connection, command, [name], [...more, ...flags]),
  });
  switch (fault.code) {
    case "no_worker":
    case "stopped": {
      const needed = json(fault.function_id);
      const absence =
        fault.reason === "no_function"
          ? `No worker of this engine has the function ${needed}`
          : `No worker has held this binding${idle_ms ? ` for ${span(idle_ms)}` : ""}`;
      const stop = fault.code === "stopped" ? ", and it collects no new events" : "";
      const purpose =
        fault.reason === "replaced"
          ? `A worker has ${needed}, but not this trigger. Register the trigger again to run its jobs`
          : `Start the worker that registers ${needed}`;
      return [
        `${absence}${stop}: ${fault.is_sampled ? "at least " : ""}${backlogOf(fault)}.`,
        { purpose },
        binding_id
          ? { purpose: "If it is gone for good", command: commandLine(connection, "bindings remove", [binding_id]) }
          : remedy("See the jobs", "queue jobs"),
      ];
    }
    case "dead_letters": {
      const held = `, and ${backlogOf(inbox)}. With on_dead: block, a dead letter holds up its group`;
      return [
        `${counted(inbox.dead ?? 0, "dead letter")}${fault.may_block ? held : ""}.${await latestError(call, inbox)}`,
        remedy("See them", "dlq list"),
        remedy("Fix the cause, then", "dlq redrive", "--all"),
      ];
    }
    case "paused":
      return [`Paused: ${backlogOf(inbox)}.`, remedy("Resume it", "queue resume")];
    case "retrying":
      if (fault.error === undefined) return ["Attempts have failed lately.", { purpose: "The log has the errors" }];
      return [
        `Jobs have failed and wait to be retried. One error: ${json(fault.error)}`,
        remedy("See them", "queue jobs", "--status", "delayed"),
      ];
    case "backlog": {
      const command = commandLine(connection, "trigger", ["engine::functions::list"]);
      return [
        `${backlogOf(inbox)}, and this engine has finished none lately. The ${inbox.adapter} adapter does not tell which function they need.`,
        { purpose: "Look for it among those that workers have", command },
      ];
    }
    case "behind": {
      const ifIdle = "Nothing is running. Look for a rate limit, or a FIFO group whose first job is delayed or dead";
      const ifBusy = "Add workers or raise its concurrency, and look for a handler that hangs";
      return [
        `Behind: ${backlogOf(inbox)}.`,
        inbox.running === 0 ? remedy(ifIdle, "queue jobs") : remedy(ifBusy, "queue jobs", "--status", "running"),
      ];
    }
  }
}

/** Puts each inbox's faults into words, with what to type. */
export function diagnose(
  call: Call,
  inboxes: readonly InboxOverview[],
  connection: ConnectionOptions,
): Promise<Diagnosed[]> {
  return Promise.all(
    inboxes.map(async (inbox) => {
      const isShared = inboxes.some((other) => other !== inbox && other.name === inbox.name);
      const flags = isShared && inbox.binding_id ? ["--binding", inbox.binding_id] : [];
      const problems = inbox.faults.map(async (fault): Promise<Problem> => {
        const [cause, ...remedies] = await explain(fault, inbox, { call, connection, flags });
        return { code: fault.code, cause, remedies };
      });
      return { ...inbox, problems: await Promise.all(problems) };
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
