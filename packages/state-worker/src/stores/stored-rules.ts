import type { Clock, Entry, JsonText, Key, NewJob, Subscription, Transactional } from "@iii-ts/core";
import { scanAll } from "@iii-ts/core/worker";
import { type KeptStore, retractRecord } from "@iii-ts/store";
import type { ChangeObserver, KeyChange } from "../pipeline/submission.ts";
import type { Rule } from "../rules/rule.ts";
import { Rules } from "../rules/rules.ts";
import { RESERVED } from "../scopes.ts";
import { EPOCH_KEY, logRuleChange, ruleChangesBetween } from "./rule-log.ts";
import { ruleKey } from "./store.ts";

export function storedRuleKey(inbox: Subscription): Key {
  return { scope: RESERVED.triggers, key: ruleKey(inbox) };
}

/** The trigger rules that all engines on a store share: an entry each, and an epoch that changes with any of them. */
export class StoredRules implements ChangeObserver {
  readonly epochKey: Key = EPOCH_KEY;
  current: Rules;
  readonly #store: Transactional;
  readonly #clock: Clock;
  #epoch: Entry | undefined;

  constructor(store: Transactional, clock: Clock) {
    this.#store = store;
    this.#clock = clock;
    this.current = new Rules(clock);
  }

  refresh(epoch: Entry | undefined): Promise<void> | undefined {
    return epoch?.version === this.#epoch?.version ? undefined : this.#catchUp(epoch);
  }

  jobsFor(change: KeyChange, headers: JsonText | undefined): readonly NewJob[] {
    return this.current.jobsFor(change, headers);
  }

  async announce(store: KeptStore, rule: Rule): Promise<void> {
    const key = storedRuleKey(rule.inbox);
    const text = JSON.stringify(rule);
    await store.submit({
      keys: [key, this.epochKey],
      apply: (draft) => {
        if (draft.get(key)?.value !== text) logRuleChange(draft, key.key, text);
        // Written even if unchanged: its new version stops another engine that is about to retract it.
        draft.put(key, text);
      },
    });
  }

  retract(store: KeptStore, inbox: Subscription, retired?: Rule): Promise<void> {
    const key = storedRuleKey(retired?.inbox ?? inbox);
    const text = retired && JSON.stringify(retired);
    return retractRecord(store, inbox, key, [this.epochKey], (draft) => {
      if (text) draft.put(key, text);
      logRuleChange(draft, key.key, text);
    });
  }

  async #catchUp(epoch: Entry | undefined): Promise<void> {
    const changes = await ruleChangesBetween(this.#store, this.#epoch, epoch);
    if (changes) for (const { key, rule } of changes) this.current.set(key, rule && JSON.parse(rule));
    else this.current = await this.#readAll();
    this.#epoch = epoch;
  }

  async #readAll(): Promise<Rules> {
    const rules = new Rules(this.#clock);
    for await (const { key, value } of scanAll(this.#store, RESERVED.triggers, "")) rules.set(key, JSON.parse(value));
    return rules;
  }
}
