import type { Replica, Report } from "./report.ts";
import type { Straggler, Verdict } from "./witness.ts";

/** How long a witness's verdict holds. It is asked again every second, for as long as replicas are missing. */
const CONFIRMED_FOR_MS = 3000;

interface Follower {
  replica: Replica;
  leftAt?: number;
  /** The oldest offset that it has been asked for and has not reached. */
  owed?: { offset: number; since: number };
}

/**
 * The rule for one master. Any replica may be promoted, so a write is safe once all of them have it. One that has
 * left or fallen behind is excused only when a witness has heard from the master since, and still takes it for one.
 */
export class ReplicaSet {
  connected: readonly Replica[] = [];
  readonly #patienceMs: number;
  readonly #firstSeenAt = performance.now();
  /** Those that writes wait for, by name. */
  readonly #followers = new Map<string, Follower>();
  /** Those that are connected but excused, each with the offset at which it counts as caught up. */
  readonly #laggards = new Map<string, number>();
  /** The witness knows of replicas that left before this engine came, so nothing is safe until it has answered. */
  #expected: number | undefined;
  #confirmedUntil = 0;

  /** `patienceMs` is how long a connected replica may keep a write waiting. */
  constructor(patienceMs: number) {
    this.#patienceMs = patienceMs;
  }

  get following(): number {
    return this.#followers.size;
  }

  get total(): number {
    return Math.max(this.#expected ?? 0, this.connected.length, this.following);
  }

  /** Whether nothing more can be acknowledged without a verdict. */
  get isInDoubt(): boolean {
    return !this.#isVouchedFor || this.stragglers().length > 0;
  }

  get #isVouchedFor(): boolean {
    return this.following >= (this.#expected ?? Infinity) || performance.now() < this.#confirmedUntil;
  }

  holds(offset: number): boolean {
    for (const { replica, leftAt } of this.#followers.values()) if (leftAt || replica.offset < offset) return false;
    return this.#isVouchedFor;
  }

  observe({ replicas }: Report): void {
    this.connected = replicas;
    const online = new Set(replicas.flatMap(({ name, isOnline }) => (isOnline ? [name] : [])));
    for (const name of this.#laggards.keys()) if (!online.has(name)) this.#laggards.delete(name);
    for (const [name, follower] of this.#followers) if (!online.has(name)) follower.leftAt ??= performance.now();
    for (const replica of replicas) {
      const { name, isOnline, offset } = replica;
      if (!isOnline || offset < (this.#laggards.get(name) ?? 0)) continue;
      this.#laggards.delete(name);
      const owed = this.#followers.get(name)?.owed;
      this.#followers.set(name, { replica, owed: owed && offset < owed.offset ? owed : undefined });
    }
  }

  /** Starts counting `patienceMs` for the replicas that have not reached `offset`. */
  demand(offset: number): void {
    for (const follower of this.#followers.values()) {
      if (follower.replica.offset < offset) follower.owed ??= { offset, since: performance.now() };
    }
  }

  /** An excused replica is waited for again once it reaches an offset that is this recent. */
  setCatchUpOffset(offset: number): void {
    for (const name of this.#laggards.keys()) this.#laggards.set(name, offset);
  }

  stragglers(): Straggler[] {
    return [...this.#followers.values()].flatMap(({ replica, leftAt, owed }): Straggler[] => {
      // One that is back for a full sync follows this master, and so has not been promoted.
      if (leftAt)
        return [{ replica, hasLeft: !this.connected.some(({ name }) => name === replica.name), since: leftAt }];
      return owed && performance.now() > owed.since + this.#patienceMs
        ? [{ replica, hasLeft: false, since: owed.since }]
        : [];
    });
  }

  /** Takes the verdict on the stragglers that the witness was asked about. */
  accept({ replicas, heardAt = -Infinity, isReplaced }: Verdict, asked: readonly Straggler[]): void {
    this.#expected = isReplaced ? undefined : (replicas ?? this.#expected);
    this.#confirmedUntil = heardAt > this.#firstSeenAt ? performance.now() + CONFIRMED_FOR_MS : 0;
    for (const { replica, since } of asked) {
      const { leftAt, owed } = this.#followers.get(replica.name) ?? {};
      if (heardAt <= since || since !== (leftAt ?? owed?.since)) continue;
      this.#followers.delete(replica.name);
      if (owed) this.#laggards.set(replica.name, Infinity);
    }
  }
}
