import { MIB, settlesWithin } from "@iii-ts/core/protocol";
import type { Peer } from "@iii-ts/core/worker";

const MOST_UNREAD = 32 * MIB;
/** What a call costs the engine beside its payload. */
const CALL_BYTES = 256;
/** Half of a worker's limit, which leaves room for its other calls. */
const MOST_RUNNING = 50_000;
const PATIENCE_MS = 1000;

/** The time from when a worker falls behind with reading until it has caught up. */
interface Spell {
  bytes: number;
  /** Resolves when the spell ends, or when publishers have waited long enough. */
  pause: Promise<unknown>;
}

/** Bounds what the engine holds for the workers that are behind with their messages. */
export class Readers {
  readonly #spells = new WeakMap<Peer, Spell>();

  /** Tells whether a message may go to the worker, and counts it if so. */
  admit(peer: Peer, bytes: number): boolean {
    if (peer.load >= MOST_RUNNING) return false;
    const caughtUp = peer.congestion();
    if (!caughtUp) return true;
    const spell = this.#spells.get(peer) ?? this.#begin(peer, caughtUp);
    if (spell.bytes > MOST_UNREAD) return false;
    spell.bytes += bytes + CALL_BYTES;
    return true;
  }

  /** A publisher waits for this, so that a burst is slowed to the worker's pace and a stalled worker stops nobody. */
  pauseFor(peer: Peer): Promise<unknown> | undefined {
    return this.#spells.get(peer)?.pause;
  }

  #begin(peer: Peer, caughtUp: Promise<void>): Spell {
    const ended = caughtUp.then(() => this.#spells.delete(peer));
    const spell = { bytes: 0, pause: settlesWithin(ended, PATIENCE_MS) };
    this.#spells.set(peer, spell);
    return spell;
  }
}
