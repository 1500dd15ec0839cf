import type { Clock, Entry, JsonText, Key, NewJob, Subscription, Transactional } from "@iii-ts/core";
import { scanAll } from "@iii-ts/core/worker";
import type { Mutation } from "@iii-ts/store";
import type { ChangeObserver, KeyChange } from "../pipeline/submission.ts";
import { Rules } from "../rules/rules.ts";
import { RESERVED } from "../scopes.ts";
import { EPOCH_KEY, logRuleChange, ruleChangesBetween } from "./rule-log.ts";

/** A subscription's name already holds its function and its filter. */
export function storedRuleKey({ subscription }: Subscription): Key {
  return { scope: RESERVED.triggers, key: subscription };
}

/** Stores the rule of an inbox, and tells the other engines if it has changed. */
export function storingRule(inbox: Subscription, rule: JsonText): Mutation<void> {
  const key = storedRuleKey(inbox);
  return {
    keys: [key, EPOCH_KEY],
    apply(draft) {
      if (draft.get(key)?.value !== rule) logRuleChange(draft, key.key, rule);
      // Written even if unchanged: its new version stops another engine that is about to retract it.
      draft.put(key, rule);
    },
  };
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
