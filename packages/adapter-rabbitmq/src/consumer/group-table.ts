import { systemClock } from "@iii-ts/core";
import { canRun, compareUrgency, type FeedOwner, type Held } from "./feed.ts";

/** Sorts grouped jobs into their groups, and knows which heads can start. */
export class GroupTable {
  /** Every job, in order of arrival. */
  readonly jobs = new Set<Held>();
  /** Heads that are due, and whose function this engine lacks. */
  readonly starved = new Set<Held>();
  readonly #owner: FeedOwner;
  readonly #groups = new Map<string | undefined, Held[]>();
  /** Heads that can start, the most urgent first. */
  #ready: Held[] = [];
  readonly #timers = new Set<() => void>();

  constructor(owner: FeedOwner) {
    this.#owner = owner;
  }

  /** Tells whether the job is the head of its group. A head starts only after it has been offered. */
  add(held: Held): boolean {
    this.jobs.add(held);
    const group = this.#groups.get(held.head.group);
    if (group) group.push(held);
    else this.#groups.set(held.head.group, [held]);
    return !group;
  }

  /** Removes a head, and gives the next. */
  remove(held: Held): Held | undefined {
    this.jobs.delete(held);
    const group = this.#groups.get(held.head.group) as Held[];
    group.shift();
    if (group.length === 0) this.#groups.delete(held.head.group);
    return group[0];
  }

  offer(held: Held): void {
    const waitMs = held.head.runAt === undefined ? 0 : held.head.runAt - systemClock.now();
    if (waitMs > 0) this.#offerLater(held, waitMs);
    else if (canRun(this.#owner.demand, held.head)) this.#insert(held);
    else this.starved.add(held);
  }

  peek(): Held | undefined {
    return this.#ready[0];
  }

  take(): Held {
    return this.#ready.shift() as Held;
  }

  /** To be called when the functions may have changed. */
  reconsider(): void {
    const heads = [...this.#ready, ...this.starved];
    this.#ready = [];
    this.starved.clear();
    for (const held of heads) this.offer(held);
  }

  stopTimers(): void {
    for (const cancel of this.#timers) cancel();
  }

  #offerLater(held: Held, waitMs: number): void {
    const cancel = systemClock.after(waitMs, () => {
      this.#timers.delete(cancel);
      this.offer(held);
      this.#owner.dispatch();
    });
    this.#timers.add(cancel);
  }

  #insert(held: Held): void {
    let [low, high] = [0, this.#ready.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      const other = this.#ready[middle] as Held;
      if ((compareUrgency(other, held) || other.tag - held.tag) < 0) low = middle + 1;
      else high = middle;
    }
    this.#ready.splice(low, 0, held);
  }
}
