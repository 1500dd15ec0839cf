import type { Fault, InboxOverview, Verdict } from "@iii-ts/jobs";
import type { JobView } from "@iii-ts/protocol";
import { commandLine } from "../client/command-line.ts";
import type { ConnectionOptions } from "../client/connection-options.ts";
import { ifUnsupported } from "../client/unsupported.ts";
import type { Call } from "../client/with-engine.ts";
import { json } from "../terminal/text.ts";
import { age, span } from "../terminal/time.ts";
import { addressOf, describeInbox } from "./inboxes.ts";

// The engine judges and words each fault. This adds the ages, and the commands to type.

interface Remedy {
  purpose: string;
  command?: string;
}

interface Problem {
  code: Fault["code"];
  cause: string;
  remedies: Remedy[];
}

export type Diagnosed = InboxOverview & { problems: Problem[] };

const LONGEST_ERROR = 200;

/** The overview leaves it out, because a broker has to read its dead letters to list them. */
async function latestError(call: Call, inbox: InboxOverview): Promise<string | undefined> {
  const request = { ...addressOf(inbox), status: "dead", limit: 1 };
  const page = await call<{ jobs: JobView[] }>("iii::queue::list_jobs", request).catch(ifUnsupported);
  const message = page?.jobs[0]?.error?.message;
  return (
    message && `Latest error: ${json(message.length > LONGEST_ERROR ? `${message.slice(0, LONGEST_ERROR)}…` : message)}`
  );
}

async function causeOf(call: Call, fault: Fault, inbox: InboxOverview): Promise<string> {
  const sentences = [
    fault.summary,
    fault.oldest_at && `The oldest has waited for ${age(fault.oldest_at)}.`,
    "reason" in fault && inbox.idle_ms && `No worker has held it for ${span(inbox.idle_ms)}.`,
    "error" in fault && fault.error !== undefined && `One error: ${json(fault.error)}`,
    fault.code === "dead_letters" && (await latestError(call, inbox)),
  ];
  return sentences.filter(Boolean).join(" ");
}

/** `flags` tell the inbox from others of its name. */
function remediesFor(fault: Fault, inbox: InboxOverview, connection: ConnectionOptions, flags: string[]): Remedy[] {
  const { name, binding_id = "", removable } = inbox;
  const remedy = (purpose: string, command: string, ...more: string[]): Remedy => ({
    purpose,
    command: commandLine(connection, command, [name], [...more, ...flags]),
  });
  // These commands are the whole remedy.
  if (fault.code === "paused") return [remedy("Resume it", "queue resume")];
  if (fault.code === "dead_letters") {
    return [remedy("See them", "dlq list"), remedy("Fix the cause, then", "dlq redrive", "--all")];
  }
  const advice = { purpose: fault.remedy };
  if ("workflow" in fault) {
    const command = commandLine(connection, "workflow list", [fault.workflow], ["--status", fault.run_status]);
    return [advice, { purpose: "See the runs", command }];
  }
  if ("reason" in fault && removable) {
    return [
      advice,
      { purpose: "Remove the binding", command: commandLine(connection, "bindings remove", [binding_id]) },
    ];
  }
  const canList = fault.code !== "backlog" && (fault.code !== "retrying" || fault.error !== undefined);
  return canList ? [advice, remedy("See the jobs", "queue jobs", "--status", fault.status)] : [advice];
}

export function diagnose(
  call: Call,
  inboxes: readonly InboxOverview[],
  connection: ConnectionOptions,
): Promise<Diagnosed[]> {
  return Promise.all(
    inboxes.map(async (inbox) => {
      const problems = inbox.faults.map(async (fault): Promise<Problem> => {
        const isShared = inboxes.some((other) => other !== inbox && other.name === inbox.name);
        const flags = isShared && inbox.binding_id ? ["--binding", inbox.binding_id] : [];
        const remedies = remediesFor(fault, inbox, connection, flags);
        return { code: fault.code, cause: await causeOf(call, fault, inbox), remedies };
      });
      return { ...inbox, problems: await Promise.all(problems) };
    }),
  );
}

/** A paragraph for each inbox that has problems, and for each blind spot, each after an empty line. */
export function describeProblems(
  inboxes: readonly Diagnosed[],
  { blind_spots }: Pick<Verdict, "blind_spots">,
): string[] {
  const ofInboxes = inboxes
    .filter(({ problems }) => problems.length > 0)
    .flatMap((inbox) => [
      "",
      describeInbox(inbox).replace(/^./, (letter) => letter.toUpperCase()),
      ...inbox.problems.flatMap(({ cause, remedies }) => [
        `  ${cause}`,
        ...remedies.map(({ purpose, command }) => `    ${purpose}${command ? `: ${command}` : ""}`),
      ]),
    ]);
  return [...ofInboxes, ...blind_spots.flatMap(({ summary, remedy }) => ["", summary, `  ${remedy}`])];
}
