import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { EngineError, messageOf, notApplied } from "../../errors.ts";
import { LIMITS } from "../../limits.ts";
import type { Commit, Key, Transactional } from "../adapter.ts";
import { Batch, linksOf, type Pending, type Unit } from "./batch.ts";
import { commitEach, survivorsOf, type Verdict } from "./commit-each.ts";
import { type Applied, type ChangeObserver, keyId, type Mutation } from "./draft.ts";
import type { Cell } from "./staged-draft.ts";
import { WaitingLine } from "./waiting-line.ts";

type Store = Pick<Transactional, "read" | "commit">;

const MOST_MUTATIONS = 1024;
const ROUND_BYTES = LIMITS.valueBytes;
/** How much a round may read when its first mutation has several keys. */
const TRANSACTION_BYTES = LIMITS.messageBytes;
const MOST_CONFLICTS = 1000;

/**
 * Every read and write of single keys, in the order submitted. Each round takes what has gathered, reads its keys
 * once, runs the mutations in memory and commits them under one sync, guarded by the versions read.
 * Whatever another engine overtook runs again at the head of the next round.
 */
export class WritePipeline {
  readonly #store: Store;
  readonly #observer: ChangeObserver | undefined;
  readonly #line = new WaitingLine(() => this.#start());
  #submitted = 0;
  #running: Promise<void> | undefined;

  constructor(store: Store, observer?: ChangeObserver) {
    this.#store = store;
    this.#observer = observer;
  }

  /** Settles, with a result or with the mutation's own error, only once all that it saw is committed. */
  submit<T>(mutation: Mutation<T>): Promise<Applied<T>> {
    return new Promise<Applied<T>>((resolve, reject) => {
      this.#line.add({
        mutation,
        links: linksOf(mutation),
        sequence: this.#submitted++,
        conflicts: 0,
        isApart: false,
        resolve,
        reject,
      } as Pending);
      this.#start();
    });
  }

  /** Resolves once nothing is pending. */
  async idle(): Promise<void> {
    await this.#running;
  }

  #start(): void {
    if (this.#line.first) this.#running ??= this.#run();
  }

  async #run(): Promise<void> {
    const line = this.#line;
    for (let head = line.first; head; head = line.first) {
      // Jitter and ever smaller rounds keep an engine from always losing a hot key to a quicker one.
      await (head.conflicts > 1 ? sleep(Math.random() * Math.min(head.conflicts, 8)) : nextTurn());
      const isCutShort = await this.#round(line.take(MOST_MUTATIONS >> Math.min(head.conflicts, 10)));
      if (!isCutShort) continue;
      // The values are large, and so are the replies, which reach their sockets within a turn.
      await nextTurn();
      line.setAsideSlowReaders();
    }
    this.#running = undefined;
  }

  /** Puts back what has to run again, and tells whether the round ran out of bytes. */
  async #round(taken: Pending[]): Promise<boolean> {
    let batch: Batch;
    let epochCheck: Commit["checks"][number] | undefined;
    try {
      ({ batch, epochCheck } = await this.#read(taken));
    } catch (cause) {
      // Those behind would each wait for the same failure in turn.
      const error = notApplied(messageOf(cause), cause);
      for (const pending of taken.concat(this.#line.take(Infinity))) pending.reject(error);
      return false;
    }
    let ran = 0;
    for (const pending of taken) {
      if (batch.bytes >= ROUND_BYTES || (taken[0]?.isApart && !pending.isApart) || !batch.run(pending)) break;
      ran++;
    }
    if (ran === 0) taken[ran++]?.reject(tooMuchToRead());
    const { units } = batch;
    const commits = units.map((unit) => batch.commitOf(unit, epochCheck));
    const overtaken = units.length > 0 ? await this.#commit(units, commits) : [];
    this.#line.putBack(overtaken.concat(taken.slice(ran)));
    return ran < taken.length;
  }

  async #read(taken: readonly Pending[]): Promise<{ batch: Batch; epochCheck?: Commit["checks"][number] }> {
    const observer = this.#observer;
    const wanted = new Map<string, Key>(observer ? [[keyId(observer.epochKey), observer.epochKey]] : []);
    for (const { mutation, links } of taken) {
      mutation.keys.forEach((key, index) => void wanted.set(links[index] as string, key));
    }
    const maxBytes = (taken[0]?.mutation.keys.length ?? 0) > 1 ? TRANSACTION_BYTES : ROUND_BYTES;
    const { now, entries } = await this.#store.read([...wanted.values()], maxBytes);
    const cells = new Map<string, Cell>();
    for (const [id, key] of wanted) {
      if (cells.size === entries.length) break;
      const stored = entries[cells.size];
      cells.set(id, { key, stored, current: stored });
    }
    const batch = new Batch(now, cells, observer);
    if (!observer) return { batch };
    const version = entries[0]?.version ?? null;
    await observer.refresh(entries[0]);
    return { batch, epochCheck: { ...observer.epochKey, version } };
  }

  async #commit(units: readonly Unit[], commits: readonly Commit[]): Promise<Pending[]> {
    const again: Pending[] = [];
    const verdicts = await commitEach(this.#store, commits);
    for (const [index, { members }] of units.entries()) {
      const verdict = verdicts[index] as Verdict;
      if (typeof verdict === "object") {
        again.push(...survivorsOf(members, verdict));
        continue;
      }
      for (const { pending, answer } of members) {
        if (verdict) answer();
        else if (++pending.conflicts < MOST_CONFLICTS) again.push(pending);
        else pending.reject(notApplied(`Other engines changed the key ${MOST_CONFLICTS} times running. Try again.`));
      }
    }
    return again;
  }
}

function tooMuchToRead(): EngineError {
  return new EngineError(
    "TRANSACTION_TOO_LARGE",
    `The keys of this transaction hold more than the limit of ${TRANSACTION_BYTES} bytes. Split it.`,
  );
}
