import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { EngineError, messageOf, notApplied } from "../../errors.ts";
import { LIMITS } from "../../limits.ts";
import type { Commit, Key, Transactional } from "../adapter.ts";
import { Batch, type Pending, type Unit } from "./batch.ts";
import { type Applied, type ChangeObserver, keyId, type Mutation } from "./draft.ts";
import type { Cell } from "./staged-draft.ts";

type Store = Pick<Transactional, "read" | "commit">;

const MOST_MUTATIONS = 1024;
const READ_BYTES = 2 * LIMITS.messageBytes;
const WRITE_BYTES = LIMITS.valueBytes;
const MOST_CONFLICTS = 1000;

/**
 * Every read and write of single keys, in the order submitted. Each round takes what has gathered, reads its keys
 * once, runs the mutations in memory and commits them under one sync, guarded by the versions read.
 * Whatever another engine overtook runs again at the head of the next round.
 */
export class WritePipeline {
  readonly #store: Store;
  readonly #observer: ChangeObserver | undefined;
  #queue: Pending[] = [];
  #submitted = 0;
  #running: Promise<void> | undefined;

  constructor(store: Store, observer?: ChangeObserver) {
    this.#store = store;
    this.#observer = observer;
  }

  /** Settles, with a result or with the mutation's own error, only once all that it saw is committed. */
  submit<T>(mutation: Mutation<T>): Promise<Applied<T>> {
    return new Promise<Applied<T>>((resolve, reject) => {
      this.#queue.push({ mutation, sequence: this.#submitted++, conflicts: 0, resolve, reject } as Pending);
      this.#running ??= this.#run();
    });
  }

  /** Resolves once nothing is pending. */
  async idle(): Promise<void> {
    await this.#running;
  }

  async #run(): Promise<void> {
    for (let head = this.#queue[0]; head; head = this.#queue[0]) {
      // Jitter and ever smaller rounds keep an engine from always losing a hot key to a quicker one.
      await (head.conflicts > 1 ? sleep(Math.random() * Math.min(head.conflicts, 8)) : nextTurn());
      const taken = this.#queue.splice(0, MOST_MUTATIONS >> Math.min(head.conflicts, 10));
      const again = await this.#round(taken);
      if (again.length > 0) this.#queue = again.sort((a, b) => a.sequence - b.sequence).concat(this.#queue);
    }
    this.#running = undefined;
  }

  /** Returns the mutations that have to run again. */
  async #round(taken: Pending[]): Promise<Pending[]> {
    let batch: Batch;
    let epochCheck: Commit["checks"][number] | undefined;
    try {
      ({ batch, epochCheck } = await this.#read(taken));
    } catch (cause) {
      // Those behind would each wait for the same failure in turn.
      const error = notApplied(messageOf(cause), cause);
      for (const pending of taken.concat(this.#queue.splice(0))) pending.reject(error);
      return [];
    }
    let ran = 0;
    for (const pending of taken) {
      if (batch.bytes >= WRITE_BYTES || !batch.run(pending)) break;
      ran++;
    }
    if (ran === 0) taken[ran++]?.reject(tooMuchToRead());
    const { units } = batch;
    if (units.length === 0) return taken.slice(ran);
    const overtaken = await this.#commit(
      units,
      units.map((unit) => batch.commitOf(unit, epochCheck)),
    );
    return overtaken.concat(taken.slice(ran));
  }

  async #read(taken: readonly Pending[]): Promise<{ batch: Batch; epochCheck?: Commit["checks"][number] }> {
    const observer = this.#observer;
    const wanted = new Map<string, Key>(observer ? [[keyId(observer.epochKey), observer.epochKey]] : []);
    for (const { mutation } of taken) for (const key of mutation.keys) wanted.set(keyId(key), key);
    const { now, entries } = await this.#store.read([...wanted.values()], READ_BYTES);
    const cells = new Map<string, Cell>();
    for (const [id, key] of wanted) {
      if (cells.size === entries.length) break;
      const stored = entries[cells.size];
      cells.set(id, { key, stored, current: stored });
    }
    const batch = new Batch(now, cells, observer);
    if (!observer) return { batch };
    const version = entries[0]?.version ?? null;
    await observer.refresh(version);
    return { batch, epochCheck: { ...observer.epochKey, version } };
  }

  async #commit(units: readonly Unit[], commits: readonly Commit[]): Promise<Pending[]> {
    const again: Pending[] = [];
    try {
      const held = await this.#store.commit(commits);
      units.forEach(({ members }, index) => {
        for (const { pending, answer } of members) {
          if (held[index]) answer();
          else if (++pending.conflicts < MOST_CONFLICTS) again.push(pending);
          else pending.reject(notApplied(`Other engines changed the key ${MOST_CONFLICTS} times running. Try again.`));
        }
      });
    } catch (error) {
      for (const { pending, hasEffects } of units.flatMap(({ members }) => members)) {
        if (hasEffects) pending.reject(error);
        else again.push(pending);
      }
    }
    return again;
  }
}

function tooMuchToRead(): EngineError {
  return new EngineError(
    "TRANSACTION_TOO_LARGE",
    `The keys of this transaction hold more than the limit of ${READ_BYTES} bytes. Split it.`,
  );
}
