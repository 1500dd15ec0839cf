import type { InboxOverview } from "@iii-ts/jobs";
import { legible } from "../text/format.ts";
import { hrefOf, type Params } from "./route.ts";

/** A named queue, or the subscription of one subscriber or trigger function. */
export type Inbox = InboxOverview;

/** Any other kind goes by the name that its worker gave it. */
export const KIND_LABELS = new Map([
  ["queue", "Queue"],
  ["topic", "Topic"],
  ["state", "State trigger"],
  ["cron", "Schedule"],
  ["workflow", "Workflow"],
]);

export function idOf({ name, binding_id = "" }: Inbox): string {
  return `${binding_id}:${name}`;
}

export function addressOf({ name, kind, binding_id }: Inbox): { queue: string; kind: string; binding_id?: string } {
  return { queue: name, kind, binding_id };
}

export function linkTo({ name, binding_id }: Inbox, more?: Params): string {
  return hrefOf("queues", { name, binding: binding_id, ...more });
}

export function titleOf({ kind, name, function_id = name }: Inbox): string {
  return legible(kind === "queue" || kind === "topic" ? name : function_id);
}

function detailOf({ kind, function_id = "", filter = {} }: Inbox): string {
  if (kind === "topic") return `to ${legible(function_id)}`;
  if (kind === "cron") return Object.values(filter).join(" ");
  return Object.entries(filter)
    .map(([field, value]) => `${field.replace("_", " ")} ${value}`)
    .join(", ");
}

/** Its kind, and what tells a subscription from the others of its name. */
export function describe(inbox: Inbox): string {
  return [KIND_LABELS.get(inbox.kind) ?? inbox.kind, detailOf(inbox), inbox.aside_of && "set aside"]
    .filter(Boolean)
    .join(" · ");
}

/** Names it in a sentence, so that one subscriber is never taken for its whole topic. */
export function subjectOf(inbox: Inbox): string {
  const { kind, function_id = "" } = inbox;
  if (kind === "queue") return titleOf(inbox);
  if (kind === "topic") return `the subscription of ${legible(function_id)} to ${titleOf(inbox)}`;
  return `${titleOf(inbox)} (${describe(inbox)})`;
}

export function depthOf({ waiting = 0, delayed = 0 }: Pick<Inbox, "waiting" | "delayed">): number {
  return waiting + delayed;
}
