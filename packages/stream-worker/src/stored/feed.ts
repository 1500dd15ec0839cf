import { MIB } from "@iii-ts/core/protocol";
import type { StreamEvent } from "../events.ts";
import type { Follower } from "../streams.ts";
import { HEAD_LIFETIME_MS, type Head } from "./heads.ts";

const MOST_EARLY_BYTES = 64 * MIB;
const EVENT_BYTES = 256;

export interface LinkedEvent extends StreamEvent {
  /** The stamp of the group's event before it, or 0 if its head had expired. */
  previous: number;
}

/** Puts the events of one group in order, whichever engines they come from, and notices when one is lost. */
export class Feed {
  readonly followers = new Set<Follower>();
  /** Resolves once every later event will be given to the followers. */
  readonly started: Promise<void>;
  /** Set after a write whose outcome is unknown, and which may so have made an event that never comes. */
  isSuspect = false;
  readonly #readHead: () => Promise<Head>;
  /** Events whose turn has not come, by `previous`. */
  readonly #early = new Map<number, LinkedEvent>();
  #earlyBytes = 0;
  /** The stamp of the latest event given. */
  #position: number | undefined;
  /** The position at the last review, if that was behind the head. */
  #behindAt: number | undefined;
  #waiters: { stamp: number; resolve(): void }[] = [];

  /** `listening` resolves once the other engines send their events here. */
  constructor(listening: Promise<void>, readHead: () => Promise<Head>) {
    this.#readHead = readHead;
    this.started = listening.then(readHead).then(({ latest }) => this.#moveTo(latest));
  }

  get mayLackEvents(): boolean {
    return this.isSuspect || this.#behindAt !== undefined || this.#early.size + this.#waiters.length > 0;
  }

  accept(event: LinkedEvent): void {
    if (event.stamp <= (this.#position ?? 0)) return;
    this.#early.set(event.previous, event);
    this.#earlyBytes += event.data.length + EVENT_BYTES;
    this.#advance();
    if (this.#earlyBytes > MOST_EARLY_BYTES) this.#skipTo(event.stamp);
  }

  /** Resolves once the event with this stamp has been given, or given up. */
  async reach(stamp: number): Promise<void> {
    if ((this.#position ?? 0) >= stamp || this.followers.size === 0) return;
    await new Promise<void>((resolve) => this.#waiters.push({ stamp, resolve }));
  }

  /** Gives up on events that have not come since the last review, as when their engine died right after the commit. */
  async review(): Promise<void> {
    const before = this.#position;
    if (before === undefined) return;
    const { latest, next } = await this.#readHead();
    this.isSuspect = false;
    const position = this.#position as number;
    const hasExpired = latest === 0 && next - before > (HEAD_LIFETIME_MS * 1000) / 2;
    const hasStoreLostWrites = latest < before && !hasExpired;
    const isStuck = latest > position && this.#behindAt === position;
    this.#behindAt = latest > position ? position : undefined;
    if (hasStoreLostWrites || isStuck) this.#skipTo(latest);
  }

  /** Lets go of those who wait in `reach`. */
  release(): void {
    for (const { resolve } of this.#waiters.splice(0)) resolve();
  }

  #skipTo(stamp: number): void {
    this.release();
    for (const follower of this.followers) follower.onGap();
    this.#moveTo(stamp);
  }

  #moveTo(stamp: number): void {
    this.#position = stamp;
    for (const event of this.#early.values()) if (event.stamp <= stamp) this.#remove(event);
    this.#advance();
  }

  #advance(): void {
    while (this.#position !== undefined) {
      const event: LinkedEvent | undefined = this.#early.get(this.#position) ?? this.#early.get(0);
      if (!event) break;
      this.#remove(event);
      this.#position = event.stamp;
      for (const follower of this.followers) follower.onEvent(event);
    }
    const position = this.#position ?? 0;
    for (const { stamp, resolve } of this.#waiters) if (stamp <= position) resolve();
    this.#waiters = this.#waiters.filter(({ stamp }) => stamp > position);
  }

  #remove(event: LinkedEvent): void {
    this.#early.delete(event.previous);
    this.#earlyBytes -= event.data.length + EVENT_BYTES;
  }
}
