import type { Clock, Engine, Job, Subscription, Trigger, TriggerEnd } from "@iii-ts/core";
import { asideOf, type BindingPlan, type Bindings, SHARING_POLL_MS, unfinishedIn } from "@iii-ts/jobs";
import { matches, subjectOf } from "../rules/event.ts";
import { sharesFor } from "../rules/inbox-choice.ts";
import { covers, isRetired, overlap, type Rule, sharesInboxOf } from "../rules/rule.ts";
import type { Store } from "../stores/store.ts";
import { KeyOrder } from "./key-order.ts";

/** A trail outlasts its trigger's `offline_retention` by this factor, because the backlog that it orders does too. */
const TRAIL_RETENTIONS = 10;
const DRAIN_POLL_MS = 1000;

interface Held {
  trigger: Trigger;
  rule: Rule;
  plan: BindingPlan;
  /** Its function's rules when it last took up the inboxes that it shares. Absent until it is announced. */
  reviewed?: readonly Rule[];
  /** Whether a change of one of its keys may be set aside, now or at any moment. */
  isContested: boolean;
  cancelRetry?(): void;
}

function overlappingIn(rules: readonly Rule[], rule: Rule): Rule[] {
  return rules.filter((other) => overlap(other, rule));
}

/** The lasting triggers that this engine holds on one store. Each holds its own inbox, those it shares, and its aside. */
export class SharedTriggers {
  readonly #clock: Clock;
  readonly #store: Store;
  readonly #bindings: Bindings;
  readonly #order: KeyOrder;
  readonly #held = new Map<Trigger, Held>();

  constructor(engine: Engine, store: Store, bindings: Bindings, offlineRetentionMs: number) {
    this.#clock = engine.clock;
    this.#store = store;
    this.#bindings = bindings;
    this.#order = new KeyOrder(engine, store, TRAIL_RETENTIONS * offlineRetentionMs);
  }

  hold(trigger: Trigger, rule: Rule, { policy, target }: Pick<BindingPlan, "policy" | "target">): Promise<void> {
    const { inbox } = rule;
    const held: Held = { trigger, rule, isContested: true, plan: { inbox, policy, target } };

    const knownAt = this.#store.outbox.guarantees?.shared ? performance.now() + 2 * SHARING_POLL_MS : 0;
    held.plan.sharing = {
      trigger: inbox,
      accepts: (job) => matches(rule, subjectOf(job)),
      takersOf: (job, from) => this.#takersOf(job, from),
      mayHaveToWait: () => held.isContested || held.reviewed !== this.#store.rules.ofTopic(inbox.topic),
      awaitTurn: (turn, from) => this.#order.awaitTurn(turn, from, knownAt),
      setAside: (copy, turn, from) => this.#order.setAside(copy, turn, from),
    };
    this.#held.set(trigger, held);
    const announced = this.#bindings.hold(trigger, { ...held.plan, announce: () => this.#announce(held) });
    const joinOverlapping = async (): Promise<void> => {
      await announced;
      held.reviewed ??= [];
      await this.#review((other) => overlap(other.rule, rule) && other.rule.inbox.topic === inbox.topic, inbox);
    };
    return this.#prepare(held, joinOverlapping);
  }

  release(trigger: Trigger, end: TriggerEnd): void {
    this.#held.get(trigger)?.cancelRetry?.();
    this.#held.delete(trigger);
    this.#bindings.release(trigger, end);
  }

  /** Takes up what other engines' triggers have changed for those here. */
  async follow(): Promise<void> {
    const [first] = this.#held.values();
    if (first) await this.#review(() => true, first.rule.inbox);
  }

  async #announce(held: Held): Promise<void> {
    const { rule } = held;
    const { inspect } = this.#store.outbox;
    const [rules, aside] = await Promise.all([this.#currentRules(rule.inbox), inspect.stats(asideOf(rule.inbox))]);
    // This comes first, or another engine could find the aside stopped, and retire the rule again.
    if (aside) await this.#take(held, asideOf(rule.inbox));
    const shares = sharesFor(rule, overlappingIn(rules, rule));
    // A change in its key's group would pass an older one in the serial group, so that group has to drain first.
    const wasSerial = this.#store.rules.get(rule.inbox.subscription)?.isSerial;
    const isDraining = !rule.isSerial && wasSerial && unfinishedIn(await inspect.stats(rule.inbox)) > 0;
    await this.#store.announce({ ...rule, isSerial: isDraining || rule.isSerial, shares });
    held.cancelRetry?.();
    if (!isDraining || !this.#held.has(held.trigger)) return;
    held.cancelRetry = this.#clock.after(DRAIN_POLL_MS, () => void this.#prepare(held, () => this.#announce(held)));
  }

  #prepare({ trigger }: Held, step: () => Promise<void>): Promise<void> {
    return this.#bindings.prepare(trigger, step, () => this.#held.has(trigger));
  }

  async #review(isConcerned: (held: Held) => boolean, anyInbox: Subscription): Promise<void> {
    await this.#currentRules(anyInbox);
    const concerned = [...this.#held.values()].filter((held) => held.reviewed && isConcerned(held));
    // A trigger that joins another here changes the rules again, and that one has to hear of it.
    const hasJoined = await Promise.all(concerned.map((held) => this.#takeUp(held)));
    if (hasJoined.includes(true)) await this.#review(isConcerned, anyInbox);
  }

  /** Tells whether it had to change its rule. */
  async #takeUp(held: Held): Promise<boolean> {
    const { rule } = held;
    const rules = this.#store.rules.ofTopic(rule.inbox.topic);
    if (held.reviewed === rules) return false;
    const stored = this.#store.rules.get(rule.inbox.subscription);
    const overlapping = overlappingIn(rules, rule);
    const own = { ...rule, shares: sharesFor(rule, overlapping) };
    const older = overlapping.filter((other) => sharesInboxOf(own, other));
    const inboxes = new Set([rule.inbox.subscription, ...(own.shares ?? [])]);
    const sharers = (older.length > 0 ? rules : overlapping).filter(
      (other) =>
        other !== stored && [other.inbox.subscription, ...(other.shares ?? [])].some((name) => inboxes.has(name)),
    );
    held.isContested = sharers.some((other) => !isRetired(other)) || (await this.#hasSetAside([own, ...sharers]));
    if (sharers.length > 0) await this.#take(held, asideOf(rule.inbox));
    await Promise.all(older.map((other) => isRetired(other) || this.#bindings.asides.reserve(other.inbox)));
    await Promise.all(older.map(({ inbox }) => this.#take(held, inbox, () => true)));
    const isOutdated =
      !!stored &&
      this.#held.has(held.trigger) &&
      (isRetired(stored) || older.some((other) => !sharesInboxOf(stored, other)));
    if (isOutdated) await this.#store.announce({ ...own, isSerial: stored.isSerial });
    held.reviewed = rules;
    return isOutdated;
  }

  async #hasSetAside(rules: readonly Rule[]): Promise<boolean> {
    const stats = await Promise.all(rules.map(({ inbox }) => this.#store.outbox.inspect.stats(asideOf(inbox))));
    return stats.some((each) => unfinishedIn(each) > 0);
  }

  async #take({ trigger, plan }: Held, inbox: Subscription, isLeftToOthers?: () => boolean): Promise<void> {
    if (this.#held.has(trigger)) await this.#bindings.hold(trigger, { ...plan, inbox, isLeftToOthers });
  }

  async #takersOf(job: Job, inbox: Subscription): Promise<Subscription[]> {
    const subject = subjectOf(job);
    // Another engine may have made the job for a trigger that this one has yet to read. A retired one keeps its backlog.
    if (this.#store.outbox.guarantees?.shared) await this.#currentRules(inbox);
    return this.#store.rules
      .ofTopic(inbox.topic)
      .filter((rule) => rule.inbox.subscription === inbox.subscription || sharesInboxOf(rule, { inbox }))
      .filter((rule) => matches(rule, subject) || (covers(rule, subject) && job.enqueuedAt < (rule.retiredAt ?? 0)))
      .map((rule) => rule.inbox);
  }

  /** Any read brings all the rules up to date. */
  async #currentRules(inbox: Subscription): Promise<readonly Rule[]> {
    await this.#store.ruleOf(inbox);
    return this.#store.rules.ofTopic(inbox.topic);
  }
}
