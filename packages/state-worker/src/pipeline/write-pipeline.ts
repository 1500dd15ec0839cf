import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { notApplied, type Transactional } from "@iii-ts/core";
import { messageOf } from "@iii-ts/core/protocol";
import type { Applied } from "@iii-ts/store";
import { Batch, linksOf, type Pending, type Unit } from "./batch.ts";
import { commitEach, survivorsOf, type Verdict } from "./commit-each.ts";
import { Contention } from "./contention.ts";
import { ROUND_BYTES, readSnapshot, type Snapshot, tooMuchToRead } from "./snapshot.ts";
import type { ChangeObserver, Submission } from "./submission.ts";
import { Turns } from "./turns.ts";
import { WaitingLine } from "./waiting-line.ts";

type Store = Pick<Transactional, "read" | "scan" | "commit">;

const MOST_MUTATIONS = 1024;
/** The longest pause after a round in which other engines had all the keys. */
const PAUSE_MS = 4;

/**
 * Every read and write of single keys, each key's in the order submitted. Each round takes what has gathered, reads
 * its keys once, runs the mutations in memory and commits them under one sync, guarded by the versions read.
 * Whatever another engine overtook runs again in the next round, beside the newcomers.
 */
export class WritePipeline {
  readonly #store: Store;
  readonly #observer: ChangeObserver | undefined;
  readonly #turns: Turns | undefined;
  readonly #contention: Contention;
  readonly #line = new WaitingLine(() => this.#start());
  #submitted = 0;
  #running: Promise<void> | undefined;

  constructor(store: Store, isShared: boolean, observer?: ChangeObserver) {
    this.#store = store;
    this.#observer = observer;
    this.#turns = isShared ? new Turns(store) : undefined;
    this.#contention = new Contention(this.#turns);
  }

  /** Settles, with a result or with the mutation's own error, only once all that it saw is committed. */
  submit<T>(mutation: Submission<T>): Promise<Applied<T>> {
    return new Promise<Applied<T>>((resolve, reject) => {
      this.#line.add({
        mutation,
        links: linksOf(mutation),
        sequence: this.#submitted++,
        conflicts: 0,
        heldUpSince: undefined,
        isRetriedAlone: false,
        resolve,
        reject,
      } as Pending);
      this.#start();
    });
  }

  /** Resolves once nothing is pending. */
  async idle(): Promise<void> {
    await this.#running;
    await this.#turns?.idle();
  }

  #start(): void {
    if (this.#line.first) this.#running ??= this.#run();
  }

  async #run(): Promise<void> {
    const line = this.#line;
    let passedOver: Pending[] = [];
    while (line.first) {
      await nextTurn();
      const taken = line.take(MOST_MUTATIONS, passedOver);
      const { isCutShort, losers } = await this.#round(taken);
      // Keys that are fought over may fill at most every other round.
      passedOver = isCutShort || taken.length === MOST_MUTATIONS ? losers : [];
      if (losers.length === taken.length) await sleep(Math.random() * PAUSE_MS);
      if (!isCutShort) continue;
      // The values are large, and so are the replies, which reach their sockets within a turn.
      await nextTurn();
      line.holdBackSlowReaders();
    }
    this.#running = undefined;
  }

  /** Puts back what has to run again. Tells whether it ran out of bytes, and what lost its keys to other engines. */
  async #round(taken: Pending[]): Promise<{ isCutShort: boolean; losers: Pending[] }> {
    const startedAt = performance.now();
    const contention = this.#contention;
    let snapshot: Snapshot;
    try {
      snapshot = await readSnapshot(this.#store, taken, this.#observer, this.#turns?.changeKey);
    } catch (cause) {
      // Those behind would each wait for the same failure in turn.
      const error = notApplied(messageOf(cause), cause);
      for (const pending of taken.concat(this.#line.take(Infinity))) pending.reject(error);
      contention.clear();
      return { isCutShort: false, losers: [] };
    }
    contention.observe(snapshot);
    const batch = new Batch(snapshot.now, snapshot.cells, this.#observer);
    let ran = 0;
    for (const pending of taken) {
      if (batch.bytes >= ROUND_BYTES || (taken[0]?.isRetriedAlone && !pending.isRetriedAlone) || !batch.run(pending))
        break;
      ran++;
    }
    if (ran === 0) taken[ran++]?.reject(tooMuchToRead());
    const units: Unit[] = [];
    const yielded: Pending[] = [];
    for (const unit of batch.units) {
      if (contention.mustYield(unit, snapshot.now)) yielded.push(...unit.members.map(({ pending }) => pending));
      else units.push(unit);
    }
    const failed = units.length > 0 ? await this.#commit(batch, units, snapshot) : [];
    const again = yielded.concat(failed, taken.slice(ran));
    contention.review(taken, again, snapshot.now, performance.now() - startedAt);
    this.#line.putBack(again);
    const losers = yielded.concat(failed.filter((pending) => contention.isFoughtOver(pending)));
    return { isCutShort: ran < taken.length, losers };
  }

  /** Gives what has to run again. */
  async #commit(batch: Batch, units: readonly Unit[], { now, epochCheck }: Snapshot): Promise<Pending[]> {
    const again: Pending[] = [];
    const commits = units.map((unit) => batch.commitOf(unit, epochCheck));
    const verdicts = await commitEach(this.#store, commits);
    for (const [index, { members }] of units.entries()) {
      const verdict = verdicts[index] as Verdict;
      if (typeof verdict === "object") again.push(...survivorsOf(members, verdict));
      else if (verdict) for (const { answer } of members) answer();
      else for (const { pending } of members) if (this.#contention.survivesConflict(pending, now)) again.push(pending);
    }
    return again;
  }
}
