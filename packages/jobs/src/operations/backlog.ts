import type { Inbox, InboxStats } from "@iii-ts/core";
import { inboxesOf, type JobSource, kindOf } from "../directory.ts";
import { readEach } from "../health/survey.ts";
import type { InboxKind } from "../running/tallies.ts";
import { functionIdOf, isEphemeral, nameOf } from "../subscription-names.ts";

/** An inbox as operators know it. Subscriptions that differ only in their filter have the same name. */
export interface InboxName {
  kind: InboxKind;
  name: string;
  functionId?: string;
}

export interface Backlog {
  inboxes: (InboxName & { stats: InboxStats })[];
  /** Present for a backend that commits jobs with state. */
  relay?: InboxStats;
}

export function describeInbox(kind: InboxKind, inbox: Inbox): InboxName {
  return { kind, name: nameOf(inbox), functionId: "topic" in inbox ? functionIdOf(inbox) : undefined };
}

/** The counts of one worker's lasting inboxes. Unlike `overview`, it reads no job and asks no other backend. */
export async function backlogOf(source: JobSource): Promise<Backlog> {
  const lasting = (await inboxesOf(source)).filter(({ inbox }) =>
    "queue" in inbox ? !source.queues?.isResting(inbox.queue) : !isEphemeral(inbox),
  );
  const inboxes: Backlog["inboxes"] = [];
  await readEach(lasting, async ({ inbox }) => {
    const stats = await source.backend.adapter.inspect?.stats(inbox);
    if (stats) inboxes.push({ ...describeInbox(kindOf({ source, inbox }), inbox), stats });
  });
  return { inboxes, relay: await source.relayStats?.() };
}
