import type { InboxOverview } from "@iii-ts/jobs";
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

export async function allInboxes(call: Call): Promise<InboxOverview[]> {
  return (await call<{ inboxes: InboxOverview[] }>("engine::queue::overview", {})).inboxes;
}

/** What a command's name and `--binding` cover; without a name, everything. A mistyped one fails here. */
export async function selectInboxes(
  call: Call,
  name: string | undefined,
  options: QueueOptions,
): Promise<InboxOverview[]> {
  const named = (await allInboxes(call)).filter((inbox) => name === undefined || inbox.name === name);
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
  return kind === "topic"
    ? `topic ${json(name)} for ${json(function_id)}`
    : `the ${kind} trigger of ${json(function_id)}`;
}

/** Makes plain that a name which several inboxes share covers them all. */
export function describeInboxes(inboxes: readonly InboxOverview[]): string {
  return new Intl.ListFormat("en").format(inboxes.map(describeInbox));
}
