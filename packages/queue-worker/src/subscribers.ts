import { type Engine, type NewJob, SERIAL_GROUP, type Subscription, type Trigger, type TriggerEnd } from "@iii-ts/core";
import { KeyedTurns, type QueueBackend, requirePart, warningsOf } from "@iii-ts/core/worker";
import {
  asideOf,
  type BindingPlan,
  type Bindings,
  functionIdOf,
  isAside,
  originOf,
  subscriptionFor,
  type Turn,
  unfinishedIn,
} from "@iii-ts/jobs";
import { type InboxSearch, inboxFor, isSame } from "./subscriber-inbox.ts";
import { familyKey, SubscriberListing } from "./subscriber-listing.ts";

/**
 * The subscribers that this engine holds on one backend. Those of one function and topic, which differ in their
 * conditions, share one inbox. They find each other in the backend's list of inboxes, so it needs `inspect`.
 */
export class Subscribers {
  readonly #engine: Engine;
  readonly #bindings: Bindings;
  readonly #search: InboxSearch;
  /** Each plan's `inbox` is the trigger's own, which names it. */
  readonly #held = new Map<Trigger, BindingPlan>();
  readonly #turns = new KeyedTurns();

  constructor(engine: Engine, backend: QueueBackend, bindings: Bindings) {
    this.#engine = engine;
    this.#bindings = bindings;
    const inspect = requirePart(backend, "inspect");
    this.#search = {
      adapter: backend.adapter,
      inspect,
      asides: bindings.asides,
      listing: new SubscriberListing(inspect),
    };
  }

  hold(trigger: Trigger, given: BindingPlan): Promise<void> {
    const { inbox: own, policy } = given;
    const isSerial = policy.type === "fifo";
    const plan: BindingPlan = {
      ...given,
      sharing: {
        trigger: own,
        accepts: () => true,
        takersOf: () => this.#takersBeside(own),
        mayHaveToWait: () => isSerial && this.#sharersBeside(own).length > 0,
        awaitTurn: (turn) => this.#awaitTurn(turn),
        setAside: (copy, turn) => this.#setAside(copy, turn, isSerial),
      },
    };
    this.#held.set(trigger, plan);
    const join = (): Promise<void> => this.#turns.take(familyKey(own), () => this.#join(trigger, plan));
    return this.#bindings
      .prepare(trigger, join, () => this.#held.has(trigger))
      .catch((refusal: unknown) => {
        this.release(trigger, "disconnected");
        throw refusal;
      });
  }

  release(trigger: Trigger, end: TriggerEnd): void {
    this.#held.delete(trigger);
    this.#bindings.release(trigger, end);
  }

  /** Takes up the asides that other engines' subscribers have made for those here. */
  async follow(): Promise<void> {
    if (this.#held.size > 0) await this.#takeAsides();
  }

  /** A shared inbox stops collecting with the last aside of the triggers that shared it. */
  async retract(inbox: Subscription): Promise<void> {
    const { listing } = this.#search;
    if (!isAside(inbox)) return;
    await listing.refresh();
    const { inboxes, sharers } = listing.familyOf(originOf(inbox));
    if ((await this.#collecting(sharers)).length > 0) return;
    for (const shared of inboxes)
      if (sharers.some((sharer) => isSame(sharer, shared))) await this.#bindings.stopCollecting(shared);
  }

  async #join(trigger: Trigger, plan: BindingPlan): Promise<void> {
    const { asides, listing } = this.#search;
    const own = plan.inbox;
    const inbox = await inboxFor(this.#search, own, plan.policy.type === "fifo");
    const { inboxes, sharers } = listing.familyOf(own);
    const isJoining = !isSame(inbox, own);
    // While others share the inbox, the aside of its first trigger is missing only if it was removed on purpose.
    if (isJoining && (await this.#collecting(sharers)).length === 0) await asides.reserve(inbox);
    if (isJoining || (sharers.length > 0 && inboxes.length === 1)) await asides.reserve(own);
    if (isJoining || sharers.length > 0) await this.#takeAsides();
    const isLeftToOthers = (): boolean => this.#sharersBeside(own).length > 0;
    if (this.#held.has(trigger)) await this.#bindings.hold(trigger, { ...plan, inbox, isLeftToOthers });
  }

  async #takeAsides(): Promise<void> {
    await this.#search.listing.refresh();
    const sharing = [...this.#held].filter(([, { inbox }]) => this.#sharersBeside(inbox).length > 0);
    await Promise.all(
      sharing.map(([trigger, plan]) => this.#bindings.hold(trigger, { ...plan, inbox: asideOf(plan.inbox) })),
    );
  }

  /** They include the trigger itself. There are none if it has an inbox to itself. */
  #sharersBeside(trigger: Subscription): Subscription[] {
    const { sharers } = this.#search.listing.familyOf(trigger);
    return sharers.some((sharer) => isSame(sharer, trigger)) ? sharers : [];
  }

  async #takersBeside(trigger: Subscription): Promise<Subscription[]> {
    const { adapter, listing } = this.#search;
    // Another engine may have added one, or an operator may have removed one.
    if (adapter.guarantees?.shared || this.#sharersBeside(trigger).length > 0) await listing.refresh();
    return this.#collecting(this.#sharersBeside(trigger));
  }

  async #collecting(sharers: readonly Subscription[]): Promise<Subscription[]> {
    const stats = await Promise.all(sharers.map((sharer) => this.#search.inspect.stats(asideOf(sharer))));
    return sharers.filter((_, index) => stats[index]?.collecting);
  }

  /** In a FIFO subscription, a message waits for all that is set aside for the triggers that are held. */
  async #awaitTurn({ next, isSetAside, isAway, pause }: Turn): Promise<void> {
    for (const sharer of this.#sharersBeside(next)) {
      if (isSetAside && isSame(sharer, next)) continue;
      while (unfinishedIn(await this.#search.inspect.stats(asideOf(sharer))) > 0 && !(await isAway(sharer)))
        await pause();
    }
  }

  async #setAside(copy: NewJob, { next, isAway }: Turn, isSerial: boolean): Promise<void> {
    const { topic } = next;
    const function_id = functionIdOf(next);
    // A trigger with no condition also wants the messages that run meanwhile, so it would get this one out of order.
    if (isSerial && isSame(next, subscriptionFor(topic, function_id, [undefined])) && (await isAway(next))) {
      return warningsOf(this.#engine.log)(
        { topic, function_id, job_id: copy.id },
        "A message that only an absent FIFO subscriber wants was skipped, because it could only run out of order. If a deploy replaced that subscriber, iii bindings remove ends this",
      );
    }
    await this.#search.adapter.enqueue([{ ...copy, group: isSerial ? SERIAL_GROUP : copy.group }]);
  }
}
