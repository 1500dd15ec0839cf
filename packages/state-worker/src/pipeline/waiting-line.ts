import type { Pending } from "./batch.ts";
import type { Origin } from "./submission.ts";

/** The mutations that have yet to run. Each caller's stay in the order submitted, also while they are held back. */
export class WaitingLine {
  #line: Pending[] = [];
  readonly #heldBack = new Map<Origin["caller"], Pending[]>();
  readonly #onReturn: () => void;

  /** `onReturn` hears that mutations which were held back are back in line. */
  constructor(onReturn: () => void) {
    this.#onReturn = onReturn;
  }

  get first(): Pending | undefined {
    return this.#line[0];
  }

  add(pending: Pending): void {
    const caller = pending.mutation.origin?.caller;
    ((caller && this.#heldBack.get(caller)) ?? this.#line).push(pending);
  }

  /** Leaves `passedOver` in line, with all that must follow them, unless there is nothing else. */
  take(count: number, passedOver: readonly Pending[] = []): Pending[] {
    if (passedOver.length === 0) return this.#line.splice(0, count);
    const blocked = new Set(passedOver.flatMap(({ links }) => links));
    const taken: Pending[] = [];
    this.#line = this.#line.filter((pending) => {
      const stays = taken.length === count || pending.links.some((link) => blocked.has(link));
      if (stays) for (const link of pending.links) blocked.add(link);
      else taken.push(pending);
      return stays;
    });
    return taken.length > 0 ? taken : this.take(count);
  }

  putBack(taken: Pending[]): void {
    if (taken.length > 0) this.#line = taken.sort((a, b) => a.sequence - b.sequence).concat(this.#line);
  }

  /** Holds back the mutations of each caller that is behind with reading its replies, until it has caught up. */
  holdBackSlowReaders(): void {
    for (const pending of this.take(Infinity)) {
      const caller = pending.mutation.origin?.caller;
      const congestion = caller && !this.#heldBack.has(caller) && caller.congestion();
      if (congestion) {
        const held: Pending[] = [];
        this.#heldBack.set(caller, held);
        void congestion.then(() => {
          this.#heldBack.delete(caller);
          this.#line = this.#line.concat(held);
          this.#onReturn();
        });
      }
      this.add(pending);
    }
  }
}
