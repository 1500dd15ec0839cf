import type { Inbox, MovedJob, Subscription } from "@iii-ts/core";
import { type Holding, RESERVED_SCOPE_PREFIX, type ScannedEntry } from "@iii-ts/core/worker";
import { originOf } from "@iii-ts/jobs";
import { describeHolding } from "@iii-ts/maintenance";
import { queueOfRecord } from "@iii-ts/queue-worker";
import { mostDurable, RESERVED, type Rule, storedRuleKey, TOPIC_PREFIX } from "@iii-ts/state-worker";
import { isAboutPlacement } from "../move/records.ts";
import { isFillable, isNew, refusal, type Store } from "./stores.ts";

/** Where an inbox has to exist, and which of those gets each job. No store means that the job stays where it is. */
export interface InboxRoute {
  homes: Store[];
  homeOf(job: MovedJob): Store | undefined;
}

const NOWHERE: InboxRoute = { homes: [], homeOf: () => undefined };

/** Decides which targets get each part of one source: those where an engine with the new config will look for it. */
export class Routes {
  readonly #source: Store;
  readonly #targets: Store[];
  /** Those that can keep the engine's own records. */
  readonly #fresh: Store[];

  constructor(source: Store, targets: readonly Store[]) {
    this.#source = source;
    this.#targets = targets.filter(({ kind }) => kind === source.kind);
    this.#fresh = this.#targets.filter(isFillable);
  }

  /** Gives nothing for a scope that need not be read. */
  forScope(scope: string): ((entry: ScannedEntry) => Store[]) | undefined {
    if (scope === RESERVED.rules) return ({ value }) => this.#homesOfRule(JSON.parse(value));
    // Every store has an epoch, and neither an idempotency record nor a trail says which scopes it is about.
    if (scope === RESERVED.epochs || scope === RESERVED.idempotency || scope === RESERVED.trails)
      return () => this.#fresh;
    const homes = scope.startsWith(RESERVED_SCOPE_PREFIX) ? this.#recordKeeper() : this.#ownerOf({ scope });
    return homes.length > 0 ? () => homes : undefined;
  }

  /** The queues of one pattern may go to several targets, and each ignores the records of the others' queues. */
  forRecord(name: string): Store[] {
    if (isAboutPlacement(name)) return [];
    const queue = queueOfRecord(name);
    if (queue !== undefined && !this.#source.from?.owns({ queue })) return [];
    return this.#fresh.filter((target) => target.queue?.records);
  }

  /** An inbox that is not `needed` is left behind if it has no place. */
  async forInbox(inbox: Inbox, isNeeded: boolean): Promise<InboxRoute> {
    const all = (homes: Store[]): InboxRoute => ({ homes, homeOf: () => homes[0] });
    if (!isNeeded && !this.#fresh.some(({ to, kind }) => kind === "state" || to?.owns(inbox))) return NOWHERE;
    if (this.#source.kind === "queue") return all(this.#ownerOf(inbox));
    if ("queue" in inbox) return this.#source.to ? NOWHERE : all(this.#anyFresh());
    return inbox.topic.startsWith(TOPIC_PREFIX) ? this.#forEvents(inbox) : all(this.#recordKeeper());
  }

  /** A state trigger's events go where their scopes do, so that later events of a key queue up behind them. */
  async #forEvents(inbox: Subscription): Promise<InboxRoute> {
    const { scope, key } = storedRuleKey(originOf(inbox));
    const text = await this.#source.state?.get(scope, key);
    const rule: Rule | undefined = text === undefined ? undefined : JSON.parse(text);
    const homes = rule ? this.#homesOfRule(rule) : [];
    if (rule?.scope !== undefined) return { homes, homeOf: () => homes[0] };
    if (this.#source.to) return { homes, homeOf: () => undefined };
    const choices = homes.length > 0 ? homes : this.#anyFresh();
    const homeOf = ({ body }: MovedJob): Store | undefined => {
      if (choices.length === 1) return choices[0];
      const { scope: changed } = JSON.parse(body) as { scope: string };
      return choices.find(({ to }) => to?.owns({ scope: changed })) ?? choices[0];
    };
    return { homes: choices, homeOf };
  }

  #homesOfRule({ scope }: Rule): Store[] {
    return scope === undefined ? this.#fresh : this.#ownerOf({ scope });
  }

  /** What the old config gave to another entry is a leftover, and must not overwrite the real thing. */
  #ownerOf(holding: Holding): Store[] {
    if (!this.#source.from?.owns(holding)) return [];
    return this.#moveTo(
      this.#targets.find(({ to }) => to?.owns(holding)),
      describeHolding(holding),
    );
  }

  /** Schedules stay in a store that stays, and otherwise go to the most durable new one, where an engine finds them. */
  #recordKeeper(): Store[] {
    if (this.#source.to) return [];
    return this.#moveTo(mostDurable(this.#fresh) ?? this.#targets.find(({ queue }) => queue), "the schedules");
  }

  /** For what works from any store, such as jobs that were committed with state and are not yet in their queues. */
  #anyFresh(): Store[] {
    return this.#moveTo(this.#fresh[0] ?? this.#targets[0], "the undelivered events and jobs of transactions");
  }

  #moveTo(target: Store | undefined, what: string): Store[] {
    if (target === this.#source) return [];
    if (!target) throw refusal(`No entry of --to takes ${what}. Add one that does.`);
    if (!isNew(target)) {
      throw refusal(`--to gives ${what} to ${target.label}, which holds other data. Use a new path or prefix.`);
    }
    if (!target.transfer) throw refusal(`--to gives ${what} to ${target.label}, which cannot be migrated to.`);
    return [target];
  }
}
