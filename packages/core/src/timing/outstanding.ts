import { type Deferred, deferred, ignore } from "@iii-ts/protocol";

interface Cohort {
  unsettled: number;
  done?: Deferred<void>;
}

/** Tracks work in flight, so that later work can wait for exactly what came before it, at constant cost. */
export class Outstanding {
  #newest: Cohort = { unsettled: 0 };
  #earlier: Promise<void> | undefined;

  add(work: Promise<unknown>): void {
    const cohort = this.#newest;
    cohort.unsettled++;
    const settled = (): void => {
      if (--cohort.unsettled === 0) cohort.done?.resolve();
    };
    work.then(settled, settled);
  }

  /** Resolves once everything added so far has settled; `undefined` if it already has. */
  settled(): Promise<void> | undefined {
    if (this.#newest.unsettled === 0) return this.#earlier;
    const done = deferred();
    this.#newest.done = done;
    this.#newest = { unsettled: 0 };
    const all = this.#earlier ? Promise.all([this.#earlier, done.promise]).then(ignore) : done.promise;
    this.#earlier = all;
    void all.then(() => {
      if (this.#earlier === all) this.#earlier = undefined;
    });
    return all;
  }
}
