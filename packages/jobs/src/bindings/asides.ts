import { type Engine, type InboxStats, inboxKey, type Subscription } from "@iii-ts/core";
import { KeyedTurns, type QueueBackend, requirePart } from "@iii-ts/core/worker";
import { RELEASED } from "../running/outcomes.ts";
import { canReach } from "../running/plan.ts";
import { asideOf } from "../subscription-names.ts";
import type { Holders } from "./holders.ts";

/** How often an engine on a shared backend looks for triggers that other engines have added to its functions. */
export const SHARING_POLL_MS = 1000;
/** Time for a trigger's engine to notice a new aside, and to take it up. */
const ARRIVAL_MS = 3 * SHARING_POLL_MS;

/** From the most able to take a job to the least. An `expected` trigger may be held on an engine that has yet to say so. */
const STANDINGS = ["held", "expected", "away", "stopped"] as const;

export interface Presence {
  trigger: Subscription;
  standing: (typeof STANDINGS)[number];
  idleMs: number;
}

export function unfinishedIn(stats: Partial<InboxStats> | undefined): number {
  const { waiting = 0, delayed = 0, running = 0 } = stats ?? {};
  return waiting + delayed + running;
}

/** A trigger that shares an inbox also holds its aside. So the aside tells every engine whether the trigger is held. */
export class Asides {
  readonly #engine: Engine;
  readonly #backend: QueueBackend;
  readonly #holders: Holders;
  readonly #turns = new KeyedTurns();

  constructor(engine: Engine, backend: QueueBackend, holders: Holders) {
    this.#engine = engine;
    this.#backend = backend;
    this.#holders = holders;
  }

  /** Makes the trigger's aside unless it exists. That starts its `offline_retention`. */
  async reserve(trigger: Subscription): Promise<InboxStats | undefined> {
    const aside = asideOf(trigger);
    const inspect = requirePart(this.#backend, "inspect");
    return (
      (await inspect.stats(aside)) ??
      this.#turns.take(inboxKey(aside), async () => {
        if (!(await inspect.stats(aside))) await this.startCollecting(aside);
        return inspect.stats(aside);
      })
    );
  }

  /** Subscribes and closes at once, which makes the inbox collect and takes no job. */
  async startCollecting(inbox: Subscription, serial = false): Promise<void> {
    await (await this.#backend.adapter.subscribe(inbox, async () => RELEASED, { serial })).close();
  }

  async presenceOf(trigger: Subscription): Promise<Presence> {
    const { collecting, consumers = 0, idleMs = 0 } = (await this.reserve(trigger)) ?? {};
    const here = this.#holders.targetOf(trigger);
    const presence = (standing: Presence["standing"]): Presence => ({ trigger, standing, idleMs });
    // A worker that is draining, or lacks its condition, takes nothing.
    if (here) return presence(consumers > 1 || canReach(this.#engine, here) ? "held" : "away");
    if (consumers > 0) return presence("held");
    if (!collecting) return presence("stopped");
    return presence(this.#backend.adapter.guarantees?.shared && idleMs < ARRIVAL_MS ? "expected" : "away");
  }

  /** Of those that are away, the last to leave comes first. */
  async mostPresentOf(triggers: readonly Subscription[]): Promise<Presence[]> {
    const all = await Promise.all(triggers.map((trigger) => this.presenceOf(trigger)));
    const rank = ({ standing }: Presence): number => STANDINGS.indexOf(standing);
    return all.sort((a, b) => rank(a) - rank(b) || a.idleMs - b.idleMs);
  }
}
