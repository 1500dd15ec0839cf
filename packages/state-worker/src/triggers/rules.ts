import {
  type Clock,
  encodeHeaders,
  groupName,
  headersOf,
  inboxKey,
  type JsonText,
  type KeyChange,
  type NewJob,
  newJobId,
  SERIAL_GROUP,
  type Subscription,
} from "@iii-ts/core";
import { isReserved } from "../scopes.ts";

export const EVENT_TYPES = ["state:created", "state:updated", "state:deleted"] as const;
export type EventType = (typeof EVENT_TYPES)[number];

/** What writers need to know about a binding. It is stored as JSON, so its shape is part of the data format. */
export interface Rule {
  inbox: Subscription;
  /** An absent filter matches everything. */
  scope?: string;
  key?: string;
  keyPrefix?: string;
  eventTypes?: readonly EventType[];
  isSync: boolean;
  /** Orders events across keys, not only per key. */
  isSerial: boolean;
  /** Tells the handler each change's version and the one before, so that it can join events to a snapshot. */
  hasVersions: boolean;
}

const NO_JOBS: readonly NewJob[] = [];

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
    const shelf = key === undefined ? this.#byPrefix : this.#byKey;
    const rules = shelf.get(key ?? keyPrefix) ?? new Set();
    if (step === 1) shelf.set(key ?? keyPrefix, rules.add(rule));
    else if (rules.delete(rule) && rules.size === 0) shelf.delete(key ?? keyPrefix);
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

function eventTypeOf({ before, after }: KeyChange): EventType {
  if (!after) return "state:deleted";
  return before ? "state:updated" : "state:created";
}

function eventOf(change: KeyChange, eventType: EventType): JsonText {
  const { scope, key, before, after, isExpiry } = change;
  const subject = `"event_type":"${eventType}","scope":${JSON.stringify(scope)},"key":${JSON.stringify(key)}`;
  const values = `"old_value":${before?.value ?? "null"},"new_value":${after?.value ?? "null"}`;
  return `{"type":"state",${subject},${values}${isExpiry ? ',"reason":"expired"' : ""}}`;
}

function withVersions(headers: JsonText | undefined, { before, after }: KeyChange): JsonText | undefined {
  const metadata = { version: after?.version ?? null, previous_version: before?.version ?? null };
  return encodeHeaders({ ...headersOf({ headers }), metadata });
}

/** The rules in force, each under its key. Turns each change into a job for every binding that it matches. */
export class Rules {
  readonly #byKey = new Map<string, Rule>();
  readonly #byScope = new Map<string | undefined, KeyIndex>();
  readonly #syncInboxes = new Map<string, number>();
  readonly #clock: Clock;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  get(key: string): Rule | undefined {
    return this.#byKey.get(key);
  }

  /** Adds, replaces or removes one rule, at a cost that does not grow with the others. */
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
    if (this.#byScope.size === 0 || isReserved(scope)) return matched;
    this.#byScope.get(scope)?.collect(key, matched);
    this.#byScope.get(undefined)?.collect(key, matched);
    return matched;
  }

  jobsFor(change: KeyChange, headers: JsonText | undefined): readonly NewJob[] {
    const matched = this.matching(change.scope, change.key);
    if (matched.length === 0) return NO_JOBS;
    const eventType = eventTypeOf(change);
    const body = eventOf(change, eventType);
    const [id, enqueuedAt] = [newJobId(), this.#clock.now()];
    const group = groupName(JSON.stringify([change.scope, change.key]));
    return matched
      .filter(({ eventTypes }) => eventTypes?.includes(eventType) ?? true)
      .map(({ inbox, isSerial, hasVersions }) => ({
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
    if (rule.isSync) count(this.#syncInboxes, inboxKey(rule.inbox), step);
  }
}
