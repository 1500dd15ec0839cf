import type { Inbox, MovedJob } from "@iii-ts/core";
import type { ScannedEntry } from "@iii-ts/core/worker";
import { originOf } from "@iii-ts/jobs";
import { describeHolding, type Holding, isAboutPlacement, isKept, keeps, mostDurable } from "@iii-ts/maintenance";
import { refusal } from "../deployment.ts";
import { isFillable, isNew, type Store } from "./stores.ts";

const UNDELIVERED = "the undelivered events and jobs of transactions";

/** Where an inbox has to exist, and which of those gets each job. No store means that the job stays where it is. */
export interface InboxRoute {
  targets: Store[];
  targetOf(job: MovedJob): Store | undefined;
}

/** Decides which targets get each part of one source: those where an engine with the new config will look for it. */
export class Routes {
  readonly #source: Store;
  readonly #targets: Store[];
  /** Those that the migration may fill. */
  readonly #fresh: Store[];
  readonly #keeper: Store | undefined;

  constructor(source: Store, targets: readonly Store[]) {
    this.#source = source;
    this.#targets = targets.filter(({ backend }) => backend.kind === source.backend.kind);
    this.#fresh = this.#targets.filter(isFillable);
    this.#keeper = mostDurable(this.#fresh) ?? this.#targets.find(({ queue }) => queue);
  }

  /** Gives nothing for a scope that need not be read. */
  forScope(scope: string): ((entry: ScannedEntry) => Store[]) | undefined {
    const { layout } = this.#source;
    const place = layout.placeOfScope?.(scope) ?? { scope };
    if (place === "every") return ({ value }) => this.#targetsOf(layout.holdingOfValue?.(scope, value) ?? place);
    const targets = this.#targetsOf(place);
    return targets.length > 0 ? () => targets : undefined;
  }

  /** The queues of one pattern may go to several targets, and each ignores the records of the others' queues. */
  forRecord(name: string): Store[] {
    const holding = this.#source.layout.holdingOfRecord?.(name);
    if (isAboutPlacement(name) || (holding && !this.#source.owns(holding))) return [];
    return this.#fresh.filter((target) => target.queue?.records);
  }

  /** An inbox that is not `needed` is left behind if it has no place. */
  async forInbox(inbox: Inbox, isNeeded: boolean): Promise<InboxRoute | undefined> {
    const source = this.#source;
    if (!isNeeded && !this.#fresh.some(({ state, owns }) => state || owns(inbox))) return undefined;
    const place = await source.layout.placeOfInbox(originOf(inbox), source);
    const targets = place === "any" ? [] : this.#targetsOf(place);
    if (typeof place === "object") return { targets, targetOf: () => targets[0] };
    if (source.to) return { targets, targetOf: () => undefined };
    if (targets.length === 0) targets.push(...this.#moveTo(this.#fresh[0] ?? this.#targets[0], UNDELIVERED));
    // A job goes where its holding does, so that later jobs about the same key queue up behind it.
    const targetOf = (job: MovedJob): Store | undefined => {
      const holding = targets.length > 1 && source.layout.holdingOfJob?.(inbox, job);
      return (holding && targets.find(({ owns }) => owns(holding))) || targets[0];
    };
    return { targets, targetOf };
  }

  #targetsOf(place: Holding | "every"): Store[] {
    if (place === "every") return [...this.#fresh];
    // The workers' records stay in a store that stays, and otherwise go where an engine would start them.
    // What the old config gave to another entry is a leftover, and must not overwrite the real thing.
    if (isKept(place) ? this.#source.to : !this.#source.owns(place)) return [];
    const target = isKept(place)
      ? this.#targets.find((store) => keeps(store, this.#keeper, place))
      : this.#targets.find(({ to }) => to?.terms.owns(place));
    return this.#moveTo(target, describeHolding(place));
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
