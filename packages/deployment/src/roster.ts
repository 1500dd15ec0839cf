import { Listeners } from "@iii-ts/core/worker";
import type { Heartbeat, RosterStore } from "./roster-store.ts";

/** An outage of the store ends all heartbeats at once. This is how long the engines get to renew theirs after it. */
const RETURN_MS = 3000;

export interface Member extends Heartbeat {
  /** When this engine first saw it, by `performance.now`. */
  seenAt: number;
}

/** This engine's copy of the other engines' heartbeats. While the store is away, it stays as it was. */
export class Roster {
  /** Fires for an engine that came, went or has a new heartbeat. */
  readonly changes = new Listeners<[before: Member | undefined, after: Member | undefined]>();
  /** Whether the store had a live heartbeat of this engine at the latest look. */
  isListed = false;
  readonly #ownId: string;
  #members = new Map<string, Member>();
  #dropsFrom = 0;
  #looking: Promise<number> | undefined;

  constructor(ownId: string) {
    this.#ownId = ownId;
  }

  get members(): Member[] {
    return [...this.#members.values()];
  }

  /** Reads the heartbeats, and gives the store's time. Callers share a read, so none piles up on a slow store. */
  look(store: RosterStore): Promise<number> {
    this.#looking ??= this.#look(store).finally(() => {
      this.#looking = undefined;
    });
    return this.#looking;
  }

  async #look(store: RosterStore): Promise<number> {
    const { now, live } = await store.heartbeats();
    const wasListed = this.isListed;
    this.isListed = live.some(({ engine }) => engine.id === this.#ownId);
    if (wasListed && !this.isListed) this.#dropsFrom = performance.now() + RETURN_MS;
    const before = this.#members;
    const after = new Map(performance.now() < this.#dropsFrom ? before : []);
    for (const heartbeat of live) {
      const { id } = heartbeat.engine;
      if (id !== this.#ownId) after.set(id, { ...heartbeat, seenAt: before.get(id)?.seenAt ?? performance.now() });
    }
    this.#members = after;
    for (const id of new Set([...before.keys(), ...after.keys()])) this.changes.emit(before.get(id), after.get(id));
    return now;
  }
}
