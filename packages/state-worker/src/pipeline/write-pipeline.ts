import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { type Clock, notApplied, systemClock, type Transactional } from "@iii-ts/core";
import { ignore, messageOf } from "@iii-ts/core/protocol";
import type { Applied } from "@iii-ts/store";
import { Batch, linksOf, type Pending, type Unit } from "./batch.ts";
import { commitEach, survivorsOf, type Verdict } from "./commit-each.ts";
import { Contention } from "./contention.ts";
import { Guesses } from "./guesses.ts";
import { ROUND_BYTES, readSnapshot, type Snapshot, tooMuchToRead } from "./snapshot.ts";
import type { ChangeObserver, Submission } from "./submission.ts";
import { Turns } from "./turns.ts";
import { WaitingLine } from "./waiting-line.ts";

type Store = Pick<Transactional, "read" | "scan" | "commit">;

/** Whether a round ran out of bytes, and what lost its keys to other engines. */
interface RoundEnd {
  isCutShort: boolean;
  losers: Pending[];
}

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
  readonly #guesses: Guesses | undefined;
  readonly #contention: Contention;
  readonly #line = new WaitingLine(() => this.#start());
  #submitted = 0;
  #running: Promise<void> | undefined;

  constructor(store: Store, isShared: boolean, observer?: ChangeObserver, clock: Clock = systemClock) {
    this.#store = store;
    this.#observer = observer;
    this.#turns = isShared ? new Turns(store) : undefined;
    // A guess goes by real time, which a test's clock leaves behind.
    this.#guesses = isShared && clock === systemClock ? new Guesses() : undefined;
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
        wasPutOff: false,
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
      const { isCutShort, losers } = (await this.#guessedRound(taken)) ?? (await this.#round(taken));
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

  async #read(taken: readonly Pending[]): Promise<Snapshot> {
    const read = (): Promise<Snapshot> => readSnapshot(this.#store, taken, this.#observer, this.#turns?.changeKey);
    const snapshot = await (this.#guesses?.learnFrom(read) ?? read());
    this.#contention.observe(snapshot);
    return snapshot;
  }

  /** Reads the keys that it cannot guess beside its commit, for the next round. Gives nothing if a read is better. */
  async #guessedRound(taken: Pending[]): Promise<RoundEnd | undefined> {
    const startedAt = performance.now();
    const guessed = this.#guesses?.guess(taken);
    if (!guessed) return undefined;
    const { snapshot, known, putOff } = guessed;
    const batch = new Batch(snapshot.now, snapshot.cells, this.#observer, true);
    const rest = this.#fill(batch, known);
    if (!batch.units.some(({ members }) => members.some(({ effects }) => effects))) return undefined;
    const reading = putOff.length > 0 && this.#read(putOff).catch(ignore);
    const losers = await this.#finish(batch, snapshot, taken, rest.concat(putOff), startedAt);
    await reading;
    return { isCutShort: rest.length > 0, losers };
  }

  async #round(taken: Pending[]): Promise<RoundEnd> {
    const startedAt = performance.now();
    let snapshot: Snapshot;
    try {
      snapshot = await this.#read(taken);
    } catch (cause) {
      // Those behind would each wait for the same failure in turn.
      const error = notApplied(messageOf(cause), cause);
      for (const pending of taken.concat(this.#line.take(Infinity))) pending.reject(error);
      this.#contention.clear();
      return { isCutShort: false, losers: [] };
    }
    const batch = new Batch(snapshot.now, snapshot.cells, this.#observer, false);
    const rest = this.#fill(batch, taken);
    if (rest.length === taken.length) rest.shift()?.reject(tooMuchToRead());
    return { isCutShort: rest.length > 0, losers: await this.#finish(batch, snapshot, taken, rest, startedAt) };
  }

  /** Gives the mutations that did not fit. */
  #fill(batch: Batch, taken: readonly Pending[]): Pending[] {
    let ran = 0;
    for (const pending of taken) {
      if (batch.bytes >= ROUND_BYTES || (taken[0]?.isRetriedAlone && !pending.isRetriedAlone) || !batch.run(pending))
        break;
      ran++;
    }
    return taken.slice(ran);
  }

  /** Commits, and puts back `rest` and what has to run again. Gives what lost its keys to other engines. */
  async #finish(
    batch: Batch,
    snapshot: Snapshot,
    taken: Pending[],
    rest: Pending[],
    startedAt: number,
  ): Promise<Pending[]> {
    const contention = this.#contention;
    const units: Unit[] = [];
    const yielded: Pending[] = [];
    for (const unit of batch.units) {
      if (contention.mustYield(unit, snapshot.now)) yielded.push(...unit.members.map(({ pending }) => pending));
      else units.push(unit);
    }
    const failed = units.length > 0 ? await this.#commit(batch, units, snapshot) : [];
    const again = yielded.concat(failed, rest);
    contention.review(taken, again, snapshot.now, performance.now() - startedAt);
    this.#line.putBack(again);
    return yielded.concat(failed.filter((pending) => contention.isFoughtOver(pending)));
  }

  /** Gives what has to run again. */
  async #commit(batch: Batch, units: readonly Unit[], { now, cells, epochCheck }: Snapshot): Promise<Pending[]> {
    const again: Pending[] = [];
    const commits = units.map((unit) => batch.commitOf(unit, epochCheck));
    const verdicts = await commitEach(this.#store, commits);
    for (const [index, unit] of units.entries()) {
      const { members } = unit;
      const verdict = verdicts[index] as Verdict;
      if (verdict === true) this.#guesses?.committed(unit, cells);
      else this.#guesses?.distrust();
      if (typeof verdict === "object") again.push(...survivorsOf(members, verdict));
      else if (verdict) for (const { answer } of members) answer();
      else for (const { pending } of members) if (this.#contention.survivesConflict(pending, now)) again.push(pending);
    }
    return again;
  }
}
