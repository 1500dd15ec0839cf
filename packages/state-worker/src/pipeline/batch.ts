import type { Commit, NewJob } from "@iii-ts/core";
import { keyId } from "@iii-ts/core/worker";
import type { Applied } from "@iii-ts/store";
import { type Cell, StagedDraft } from "./staged-draft.ts";
import type { ChangeObserver, Submission } from "./submission.ts";

export interface Pending {
  mutation: Submission<unknown>;
  /** The ids of its keys, then its parcel groups. */
  links: readonly string[];
  /** Its place among all submissions. */
  sequence: number;
  conflicts: number;
  /** When another engine first got in its way, by the store's clock. */
  heldUpSince: number | undefined;
  /** The store refused a commit that it shared, so it runs again without newcomers. */
  isRetriedAlone: boolean;
  /** It has sat out a round that went by guesses, and may not sit out another. */
  wasPutOff: boolean;
  resolve(applied: Applied<unknown>): void;
  reject(error: unknown): void;
}

export function linksOf({ keys, groups }: Submission<unknown>): string[] {
  const links = keys.map(keyId);
  // A key id starts with its scope, which holds no NUL, so two NULs set a group apart.
  if (groups) for (const group of groups) links.push(`\0\0${group}`);
  return links;
}

/** A mutation that has run, and waits for its unit to commit. */
export interface Member {
  pending: Pending;
  /** Absent if it changed nothing. */
  effects: StagedDraft | undefined;
  answer(): void;
}

/** Mutations linked by keys or parcel groups. They commit together or not at all. */
export interface Unit {
  /** Key ids and parcel groups. */
  links: string[];
  members: Member[];
}

/** Runs mutations over one snapshot, and folds those that share a key into one commit. */
export class Batch {
  /** The length of the values seen, and of the values and jobs made, so far. */
  bytes = 0;
  readonly #now: number;
  readonly #cells: ReadonlyMap<string, Cell>;
  readonly #observer: ChangeObserver | undefined;
  readonly #unitsByLink = new Map<string, Unit>();
  readonly #units = new Set<Unit>();
  readonly #isGuessed: boolean;

  /** Nothing that saw guessed cells is answered before a commit has checked them. */
  constructor(now: number, cells: ReadonlyMap<string, Cell>, observer: ChangeObserver | undefined, isGuessed: boolean) {
    this.#isGuessed = isGuessed;
    this.#now = now;
    this.#cells = cells;
    this.#observer = observer;
  }

  get units(): Unit[] {
    return [...this.#units];
  }

  /** Does nothing and returns false if the snapshot stopped short of the mutation's keys. */
  run(pending: Pending): boolean {
    const { links, mutation } = pending;
    for (let index = 0; index < mutation.keys.length; index++) {
      const cell = this.#cells.get(links[index] as string);
      if (!cell) return false;
      this.bytes += cell.current?.value.length ?? 0;
    }
    const member = this.#apply(pending);
    // What changed nothing and saw only stored data has no commit to wait for.
    if (!member.effects && !this.#isGuessed && !links.some((link) => this.#unitsByLink.has(link))) member.answer();
    else this.#unitFor(links).members.push(member);
    return true;
  }

  commitOf(unit: Unit, extraCheck: Commit["checks"][number] | undefined): Commit {
    const checks = extraCheck ? [extraCheck] : [];
    const writes: Commit["writes"][number][] = [];
    for (const link of unit.links) {
      const cell = this.#cells.get(link);
      if (!cell) continue;
      const { scope, key } = cell.key;
      checks.push({ scope, key, version: cell.stored?.version ?? null });
      if (cell.current !== cell.stored) writes.push({ scope, key, entry: cell.current });
    }
    const jobs: NewJob[] = [];
    let overwrites: Map<string, Commit["writes"][number]> | undefined;
    for (const { effects } of unit.members) {
      if (!effects) continue;
      for (const job of effects.jobs) jobs.push(job);
      if (!effects.overwrites) continue;
      overwrites ??= new Map();
      for (const write of effects.overwrites) overwrites.set(keyId(write), write);
    }
    if (overwrites) writes.push(...overwrites.values());
    return { checks, writes, jobs };
  }

  #apply(pending: Pending): Member {
    const draft = new StagedDraft(this.#now, this.#cells, this.#observer, pending);
    try {
      const value = pending.mutation.apply(draft);
      const { jobs, writes } = draft;
      for (const [cell, entry] of writes) cell.current = entry;
      this.bytes += draft.bytes;
      const effects = writes.size + jobs.length > 0 || draft.overwrites ? draft : undefined;
      return { pending, effects, answer: () => pending.resolve({ value, jobs }) };
    } catch (error) {
      return { pending, effects: undefined, answer: () => pending.reject(error) };
    }
  }

  #unitFor(links: readonly string[]): Unit {
    let unit: Unit | undefined;
    for (const link of links) {
      const linked = this.#unitsByLink.get(link);
      if (linked && linked !== unit) unit = unit ? this.#merge(unit, linked) : linked;
    }
    unit ??= { links: [], members: [] };
    this.#units.add(unit);
    for (const link of links) if (!this.#unitsByLink.has(link)) this.#link(unit, link);
    return unit;
  }

  /** The two share no key and no parcel group, so the order between their members is free. */
  #merge(first: Unit, second: Unit): Unit {
    const [larger, smaller] = first.links.length >= second.links.length ? [first, second] : [second, first];
    for (const link of smaller.links) this.#link(larger, link);
    for (const member of smaller.members) larger.members.push(member);
    this.#units.delete(smaller);
    return larger;
  }

  #link(unit: Unit, link: string): void {
    unit.links.push(link);
    this.#unitsByLink.set(link, unit);
  }
}
