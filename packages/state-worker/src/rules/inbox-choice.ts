import { compareKeys } from "@iii-ts/core";
import { covers, type EventType, isRetired, overlap, type Rule, sharesInboxOf, wants } from "./rule.ts";

// The triggers of a function that have keys in common use one inbox for those keys: that of the oldest.
// A new trigger therefore moves no key, and the changes of a key stay in order through any deploy.

function byName(a: Rule, b: Rule): number {
  return compareKeys(a.inbox.subscription, b.inbox.subscription);
}

/**
 * An engine of format 1 puts every change in an inbox to that inbox's own condition, and would drop those meant for
 * another trigger. So a trigger with a condition that overlapped another in that format keeps an inbox to itself.
 */
function keepsOwnInbox({ shares, conditionId }: Rule): boolean {
  return !shares && conditionId !== undefined;
}

/**
 * Gives the rules whose inboxes get a change, of the rules of one function that cover its key.
 * That is one at most, except for rules of format 1, whose triggers take changes from their own inboxes only.
 */
export function inboxesFor(covering: readonly Rule[], eventType: EventType): Rule[] {
  const wanting = covering.filter((rule) => wants(rule, eventType));
  const sharers = wanting.filter(({ shares }) => shares);
  if (sharers.length === 0) return wanting;
  const oldest = covering.filter((rule) => !covering.some((other) => sharesInboxOf(rule, other))).sort(byName);
  // There are two only while triggers that began at the same moment have yet to meet.
  const { inbox } =
    oldest.find((rule) => sharers.some((each) => each === rule || sharesInboxOf(each, rule))) ?? (sharers[0] as Rule);
  const isSerial = covering.some((rule) => rule.isSerial && !isRetired(rule));
  const isSureToRun = sharers.some(({ conditionId }) => conditionId === undefined);
  return [{ ...(sharers[0] as Rule), inbox, isSerial }, ...(isSureToRun ? [] : wanting.filter(keepsOwnInbox))];
}

/** What a trigger's rule should give as `shares`, among the stored rules of its function. */
export function sharesFor(own: Rule, rules: readonly Rule[]): string[] | undefined {
  const stored = rules.find(({ inbox }) => inbox.subscription === own.inbox.subscription);
  const others = rules.filter((rule) => rule !== stored && overlap(rule, own) && !sharesInboxOf(rule, own));
  if (stored && others.length > 0 && keepsOwnInbox({ ...own, shares: stored.shares })) return undefined;
  const hasOwnKeys = (rule: Rule): boolean => !rules.some((older) => sharesInboxOf(rule, older) && covers(older, rule));
  const isOlder = (rule: Rule): boolean => {
    if (keepsOwnInbox(rule)) return false;
    if (stored?.shares)
      return sharesInboxOf(stored, rule) || (!!rule.shares && byName(rule, own) < 0 && hasOwnKeys(rule));
    // An inbox of format 1 got a copy of each change, so beside a trigger that has run those, it would replay them.
    if (!rule.shares)
      return !stored && !rules.some((other) => other.shares && overlap(other, rule) && !sharesInboxOf(other, rule));
    return hasOwnKeys(rule);
  };
  return others
    .filter(isOlder)
    .sort(byName)
    .map(({ inbox }) => inbox.subscription);
}
