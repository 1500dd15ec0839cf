import {
  type ChangeObserver,
  type Clock,
  type JsonText,
  type Key,
  type KeyChange,
  type NewJob,
  type RecordStore,
  retractRecord,
  type Subscription,
  scanAll,
  type Transactional,
  type Version,
} from "@iii-ts/core";
import { RESERVED } from "../scopes.ts";
import { type Rule, Rules } from "../triggers/rules.ts";
import { ruleKey } from "./store.ts";

export function storedRuleKey(inbox: Subscription): Key {
  return { scope: RESERVED.rules, key: ruleKey(inbox) };
}

/** The trigger rules that all engines on a store share: an entry each, and an epoch that changes with any of them. */
export class StoredRules implements ChangeObserver {
  readonly epochKey: Key = { scope: RESERVED.epochs, key: "triggers" };
  current: Rules;
  readonly #store: Transactional;
  readonly #clock: Clock;
  #epoch: Version | null = null;

  constructor(store: Transactional, clock: Clock) {
    this.#store = store;
    this.#clock = clock;
    this.current = new Rules([], clock);
  }

  refresh(epoch: Version | null): Promise<void> | undefined {
    return epoch === this.#epoch ? undefined : this.#load(epoch);
  }

  jobsFor(change: KeyChange, headers: JsonText | undefined): readonly NewJob[] {
    return this.current.jobsFor(change, headers);
  }

  async announce(store: RecordStore, rule: Rule): Promise<void> {
    const key = storedRuleKey(rule.inbox);
    const text = JSON.stringify(rule);
    await store.submit({
      keys: [key, this.epochKey],
      apply: (draft) => {
        if (draft.get(key)?.value !== text) draft.put(this.epochKey, "0");
        // Written even if unchanged: its new version stops another engine that is about to retract it.
        draft.put(key, text);
      },
    });
  }

  retract(store: RecordStore, inbox: Subscription): Promise<void> {
    return retractRecord(store, inbox, storedRuleKey(inbox), [this.epochKey], (draft) => draft.put(this.epochKey, "0"));
  }

  async #load(epoch: Version | null): Promise<void> {
    const rules: Rule[] = [];
    for await (const { value } of scanAll(this.#store, RESERVED.rules, "")) rules.push(JSON.parse(value));
    this.current = new Rules(rules, this.#clock);
    this.#epoch = epoch;
  }
}
