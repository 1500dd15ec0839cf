import type { InboxOverview, Overview, Verdict } from "@iii-ts/jobs";
import { commandLine } from "../client/command-line.ts";
import type { EngineCommandOptions } from "../client/command-options.ts";
import type { Call } from "../client/with-engine.ts";
import { Failure } from "../failure.ts";
import { json } from "../terminal/text.ts";

export interface QueueOptions extends EngineCommandOptions {
  binding?: string;
}

export const COUNTS = ["waiting", "delayed", "running", "dead"] as const;
export type Count = (typeof COUNTS)[number];

const OLDER_ENGINE: Verdict = {
  state: "unknown",
  summary: "This engine is older than this command, and does not say what is stuck. Ask a newer engine.",
  blind_spots: [],
};

/** During a rolling upgrade, the engine that answers may give the counts and no judgement. */
export async function overviewOf(call: Call): Promise<Overview> {
  const { verdict, inboxes } = await call<{ verdict?: Verdict; inboxes: InboxOverview[] }>(
    "engine::queue::overview",
    {},
  );
  if (verdict) return { verdict, inboxes };
  return { verdict: OLDER_ENGINE, inboxes: inboxes.map((inbox) => ({ ...inbox, state: "unknown", faults: [] })) };
}

/** What a command's name and `--binding` cover; without a name, everything. A mistyped one fails here. */
export async function selectInboxes(
  call: Call,
  name: string | undefined,
  options: QueueOptions,
): Promise<InboxOverview[]> {
  const { inboxes, verdict } = await overviewOf(call);
  const named = inboxes.filter((inbox) => name === undefined || inbox.name === name);
  // What a backend that is down holds must not pass for absent or empty.
  const outage = verdict.blind_spots.find(({ code }) => code === "unreachable");
  if (outage && (name === undefined || named.length === 0 || named.some(({ waiting }) => waiting === undefined))) {
    throw new Failure(`${outage.summary} ${outage.remedy}`, "notReady");
  }
  if (name !== undefined && named.length === 0) {
    const list = commandLine(options, "queue list");
    throw new Failure(`No queue, topic or trigger is named ${json(name)}. To see them: ${list}`, "notFound");
  }
  if (options.binding === undefined) return named;
  const bound = named.filter(({ binding_id }) => binding_id === options.binding);
  if (bound.length > 0) return bound;
  const fault = `There is no binding ${json(options.binding)}${name === undefined ? "" : ` of ${json(name)}`}.`;
  throw new Failure(`${fault} To see them: ${commandLine(options, "bindings list")}`, "notFound");
}

/** The fields that narrow an engine function to one inbox. */
export function addressOf({ name, kind, binding_id }: InboxOverview): object {
  return { queue: name, kind, binding_id };
}

export function total(inboxes: readonly InboxOverview[], ...counts: Count[]): number {
  return inboxes.flatMap((inbox) => counts.map((count) => inbox[count] ?? 0)).reduce((sum, each) => sum + each, 0);
}

export function describeInbox({ kind, name, function_id = "" }: InboxOverview): string {
  if (kind === "queue") return `queue ${json(name)}`;
  if (kind === "workflow") return `workflow ${json(function_id)}`;
  return kind === "topic"
    ? `topic ${json(name)} for ${json(function_id)}`
    : `the ${kind} trigger of ${json(function_id)}`;
}

/** Makes plain that a name which several inboxes share covers them all. */
export function describeInboxes(inboxes: readonly InboxOverview[]): string {
  return new Intl.ListFormat("en").format(inboxes.map(describeInbox));
}
