import {
  type Clock,
  inboxKey,
  type JsonText,
  type Key,
  type NewJob,
  SERIAL_GROUP,
  type Subscription,
} from "@iii-ts/core";
import { newJobId } from "@iii-ts/core/worker";
import { encodeHeaders, groupName, headersOf, isEphemeral } from "@iii-ts/jobs";
import type { KeyChange } from "../pipeline/submission.ts";
import { isVisible } from "../scopes.ts";
import { eventOf, eventTypeOf } from "./event.ts";
import { inboxesFor } from "./inbox-choice.ts";
import { type EventType, isRetired, type Rule, wants } from "./rule.ts";

const NO_JOBS: readonly NewJob[] = [];
const NO_RULES: readonly Rule[] = [];

/** Adds or removes. */
type Step = 1 | -1;

function count<Name>(counts: Map<Name, number>, name: Name, step: Step): void {
  const total = (counts.get(name) ?? 0) + step;
  if (total > 0) counts.set(name, total);
  else counts.delete(name);
}

/** The rules of one scope, or of all. A lookup costs one probe per distinct prefix length, not one per rule. */
class KeyIndex {
  readonly #byKey = new Map<string, Set<Rule>>();
  readonly #byPrefix = new Map<string, Set<Rule>>();
  /** How many rules have a prefix of each length. */
  readonly #prefixLengths = new Map<number, number>();

  get isEmpty(): boolean {
    return this.#byKey.size + this.#byPrefix.size === 0;
  }

  change(rule: Rule, step: Step): void {
    const { key, keyPrefix = "" } = rule;
    const index = key === undefined ? this.#byPrefix : this.#byKey;
    const rules = index.get(key ?? keyPrefix) ?? new Set();
    if (step === 1) index.set(key ?? keyPrefix, rules.add(rule));
    else if (rules.delete(rule) && rules.size === 0) index.delete(key ?? keyPrefix);
    if (key === undefined) count(this.#prefixLengths, keyPrefix.length, step);
  }

  collect(key: string, into: Rule[]): void {
    const exact = this.#byKey.get(key);
    if (exact) into.push(...exact);
    for (const length of this.#prefixLengths.keys()) {
      const prefixed = length <= key.length && this.#byPrefix.get(key.slice(0, length));
      if (prefixed) into.push(...prefixed);
    }
  }
}

/** A broadcast has a copy of its own. The other triggers of a function have one between them. */
function recipientsOf(covering: Rule[], eventType: EventType): Rule[] {
  if (covering.length === 1) return covering.filter((rule) => wants(rule, eventType));
  const functions = new Map<unknown, Rule[]>();
  for (const rule of covering) {
    const name = isEphemeral(rule.inbox) ? rule : rule.inbox.topic;
    functions.set(name, [...(functions.get(name) ?? []), rule]);
  }
  return [...functions.values()].flatMap((rules) =>
    rules.length === 1 ? recipientsOf(rules, eventType) : inboxesFor(rules, eventType),
  );
}

function withVersions(headers: JsonText | undefined, { before, after }: Partial<KeyChange>): JsonText | undefined {
  const metadata = { version: after?.version ?? null, previous_version: before?.version ?? null };
  return encodeHeaders({ ...headersOf({ headers }), metadata });
}

/** The rules in force, each under its key. Turns each change into a job for every function that it concerns. */
export class Rules {
  readonly #byKey = new Map<string, Rule>();
  readonly #byScope = new Map<string | undefined, KeyIndex>();
  readonly #byTopic = new Map<string, readonly Rule[]>();
  readonly #syncInboxes = new Map<string, number>();
  readonly #clock: Clock;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  get(key: string): Rule | undefined {
    return this.#byKey.get(key);
  }

  /** The rules of one function, except its broadcasts. The list stays the same object for as long as they do not change. */
  ofTopic(topic: string): readonly Rule[] {
    return this.#byTopic.get(topic) ?? NO_RULES;
  }

  /** Adds, replaces or removes one rule, at a cost that does not grow with those of other functions. */
  set(key: string, rule: Rule | undefined): void {
    const replaced = this.#byKey.get(key);
    if (replaced) this.#index(replaced, -1);
    if (!rule) return void this.#byKey.delete(key);
    this.#byKey.set(key, rule);
    this.#index(rule, 1);
  }

  isSyncEvent(job: NewJob): job is NewJob & { to: Subscription } {
    return this.#syncInboxes.size > 0 && "subscription" in job.to && this.#syncInboxes.has(inboxKey(job.to));
  }

  /** Whatever the type of the event. */
  matching(scope: string, key: string): Rule[] {
    const matched: Rule[] = [];
    if (this.#byScope.size === 0 || !isVisible(scope)) return matched;
    this.#byScope.get(scope)?.collect(key, matched);
    this.#byScope.get(undefined)?.collect(key, matched);
    return matched;
  }

  jobsFor(change: KeyChange, headers: JsonText | undefined): readonly NewJob[] {
    const matched = this.matching(change.scope, change.key);
    if (matched.length === 0) return NO_JOBS;
    const eventType = eventTypeOf(change);
    return this.#jobsOf(recipientsOf(matched, eventType), change, eventOf(change, eventType), headers);
  }

  /** A stream makes its own events, and each of its triggers gets a copy. */
  jobsForStream(subject: Key, event: JsonText, headers: JsonText | undefined): NewJob[] {
    const matched: Rule[] = [];
    this.#byScope.get(subject.scope)?.collect(subject.key, matched);
    const recipients = matched.filter((rule) => !isRetired(rule) && subject.key.endsWith(rule.keySuffix ?? ""));
    return recipients.length > 0 ? this.#jobsOf(recipients, subject, event, headers) : [];
  }

  #jobsOf(
    recipients: Rule[],
    change: Key & Partial<KeyChange>,
    body: JsonText,
    headers: JsonText | undefined,
  ): NewJob[] {
    const [id, enqueuedAt] = [newJobId(), this.#clock.now()];
    const group = groupName(JSON.stringify([change.scope, change.key]));
    return recipients.map(({ inbox, isSerial, hasVersions }) => ({
      to: inbox,
      id,
      body,
      headers: hasVersions ? withVersions(headers, change) : headers,
      enqueuedAt,
      group: isSerial ? SERIAL_GROUP : group,
    }));
  }

  #index(rule: Rule, step: Step): void {
    const index = this.#byScope.get(rule.scope) ?? new KeyIndex();
    index.change(rule, step);
    if (index.isEmpty) this.#byScope.delete(rule.scope);
    else this.#byScope.set(rule.scope, index);
    const { inbox, shares = [] } = rule;
    const { topic } = inbox;
    for (const subscription of rule.isSync ? [inbox.subscription, ...shares] : [])
      count(this.#syncInboxes, inboxKey({ topic, subscription }), step);
    if (isEphemeral(inbox)) return;
    const siblings = step === 1 ? [...this.ofTopic(topic), rule] : this.ofTopic(topic).filter((each) => each !== rule);
    if (siblings.length > 0) this.#byTopic.set(topic, siblings);
    else this.#byTopic.delete(topic);
  }
}
