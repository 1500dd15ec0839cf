import { notApplied } from "@iii-ts/core";
import { keyId } from "@iii-ts/core/worker";
import type { Pending, Unit } from "./batch.ts";
import type { Snapshot } from "./snapshot.ts";
import type { Claim, Turns } from "./turns.ts";

/** One conflict is chance. This many mean that a key is fought over. */
const CONTESTED_AFTER = 2;
const GIVE_UP_AFTER = { conflicts: 8, ms: 20_000 };

/** Decides what becomes of the mutations that other engines overtake. */
export class Contention {
  readonly #turns: Turns | undefined;
  /** The mutations that kept losing in the last round. They may be left out of one round, and keep their claim meanwhile. */
  #contested: Pending[] = [];
  #epoch: Snapshot["epochCheck"];
  #epochChangedAt = -Infinity;

  constructor(turns: Turns | undefined) {
    this.#turns = turns;
  }

  /** Notes what a round's snapshot says of the other engines. */
  observe({ now, epochCheck, claimsChange }: Snapshot): void {
    if (epochCheck?.version !== this.#epoch?.version) this.#epochChangedAt = now;
    this.#epoch = epochCheck;
    this.#turns?.follow(claimsChange, now);
  }

  /** Whether a unit has to leave its keys to another engine for now. */
  mustYield({ links, members }: Unit, now: number): boolean {
    if (!this.#turns?.hasRivals) return false;
    const since = Math.min(...members.map(({ pending }) => pending.heldUpSince ?? Infinity));
    if (!this.#turns.isTaken(links, since)) return false;
    for (const { pending } of members) pending.heldUpSince ??= now;
    return true;
  }

  /** Counts a failed check, and tells whether the mutation runs again. Otherwise it is rejected. */
  survivesConflict(pending: Pending, now: number): boolean {
    pending.heldUpSince ??= now;
    if (++pending.conflicts < GIVE_UP_AFTER.conflicts || now - pending.heldUpSince < GIVE_UP_AFTER.ms) return true;
    pending.reject(notApplied(`Other engines kept changing the key for ${GIVE_UP_AFTER.ms / 1000} s. Try again.`));
    return false;
  }

  /** Whether it lost for its own keys. A change of the rules overtakes every write alike. */
  isFoughtOver({ conflicts, heldUpSince = 0 }: Pending): boolean {
    return conflicts >= CONTESTED_AFTER && this.#epochChangedAt <= heldUpSince;
  }

  /** After a round, claims a turn for the mutations that keep losing, or gives it up once there are none. */
  review(taken: readonly Pending[], again: readonly Pending[], now: number, roundMs: number): void {
    const sittingOut = this.#contested.filter((pending) => !taken.includes(pending));
    this.#contested = again.filter(({ conflicts }) => conflicts >= CONTESTED_AFTER);
    const contested = sittingOut.concat(this.#contested);
    if (contested.length > 0) this.#turns?.claim(this.#claimFor(contested), now, roundMs);
    else this.#turns?.release();
  }

  /** For when every mutation has been rejected. */
  clear(): void {
    this.#contested = [];
    this.#turns?.release();
  }

  #claimFor(contested: readonly Pending[]): Claim {
    const keyIds = new Set<string>();
    let since = Infinity;
    for (const { mutation, heldUpSince = Infinity } of contested) {
      since = Math.min(since, heldUpSince);
      for (const key of mutation.keys) keyIds.add(keyId(key));
    }
    if (this.#epoch && this.#epochChangedAt > since) keyIds.add(keyId(this.#epoch));
    return { since, keyIds: [...keyIds] };
  }
}
