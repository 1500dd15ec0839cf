import { setTimeout as sleep } from "node:timers/promises";
import { compareKeys, type Inspect, type QueueAdapter, type Subscription } from "@iii-ts/core";
import { type Asides, SHARING_POLL_MS, unfinishedIn } from "@iii-ts/jobs";
import type { SubscriberListing } from "./subscriber-listing.ts";

export interface InboxSearch {
  adapter: QueueAdapter;
  inspect: Inspect;
  asides: Asides;
  listing: SubscriberListing;
}

export function isSame(a: Subscription, b: Subscription): boolean {
  return a.subscription === b.subscription;
}

/** The inbox that the trigger's function has for its topic: the trigger's own, or else the one most recently held. */
async function inboxOf({ inspect, listing }: InboxSearch, trigger: Subscription): Promise<Subscription | undefined> {
  await listing.refresh();
  const { inboxes } = listing.familyOf(trigger);
  const found = await Promise.all(inboxes.map(async (inbox) => ({ inbox, stats: await inspect.stats(inbox) })));
  found.sort((a, b) => (a.stats?.idleMs ?? 0) - (b.stats?.idleMs ?? 0));
  const collecting = found.filter(({ stats }) => stats?.collecting).map(({ inbox }) => inbox);
  if (collecting.length > 0) return collecting.find((inbox) => isSame(inbox, trigger)) ?? collecting[0];
  // What the last one had collected when it stopped may be for this trigger.
  const [last] = found;
  return unfinishedIn(last?.stats) + (last?.stats?.dead ?? 0) > 0 ? last?.inbox : undefined;
}

async function rivalOf({ inspect, listing }: InboxSearch, trigger: Subscription): Promise<Subscription | undefined> {
  await listing.refresh();
  for (const inbox of listing.familyOf(trigger).inboxes)
    if (!isSame(inbox, trigger) && (await inspect.stats(inbox))?.collecting) return inbox;
  return undefined;
}

/**
 * Finds or starts the one inbox of a function for a topic. It is named for the first trigger, as in format 1.
 * If two engines start one each at the same moment, at least one sees the other, and gives its own up.
 */
export async function inboxFor(search: InboxSearch, trigger: Subscription, isSerial: boolean): Promise<Subscription> {
  const { adapter, inspect, asides } = search;
  const existing = await inboxOf(search, trigger);
  if (existing || !adapter.guarantees?.shared) return existing ?? trigger;
  const isNew = !(await inspect.stats(trigger));
  await asides.startCollecting(trigger, isSerial);
  let rival = await rivalOf(search, trigger);
  // In case both have seen the other, one of them gives the other time to yield.
  if (rival && compareKeys(trigger.subscription, rival.subscription) < 0) {
    await sleep(SHARING_POLL_MS);
    rival = await rivalOf(search, trigger);
  }
  if (!rival) return trigger;
  await adapter.unsubscribe(trigger);
  if ((await inspect.stats(trigger))?.collecting) return trigger;
  if (isNew) await inspect.remove(trigger);
  return rival;
}
