import type { Subscription } from "@iii-ts/core";
import { isAside, isEphemeral, originOf, unfinishedIn } from "@iii-ts/jobs";
import { isRetired, sharesInboxOf } from "../rules/rule.ts";
import type { Store } from "../stores/store.ts";

/**
 * Ends the rule of a trigger whose inbox or aside has stopped collecting. While another trigger shares its inbox,
 * or a later one could take over its backlog, the rule is retired in place of being removed.
 */
export async function retractRule(store: Store, inbox: Subscription, now: number): Promise<void> {
  const rule = await store.ruleOf(originOf(inbox));
  if (!rule) return;
  const isShared = store.rules.ofTopic(rule.inbox.topic).some((other) => sharesInboxOf(other, rule));
  if (isAside(inbox)) {
    // A trigger that shares nothing may be held without its aside.
    if (!isShared && !rule.shares?.length) return;
  } else if (!isShared) {
    const stats = isEphemeral(inbox) ? undefined : await store.outbox.inspect.stats(inbox);
    if (unfinishedIn(stats) + (stats?.dead ?? 0) === 0) return store.retract(inbox);
  }
  if (!isRetired(rule)) await store.retract(inbox, { ...rule, eventTypes: [], isSync: false, retiredAt: now });
}
