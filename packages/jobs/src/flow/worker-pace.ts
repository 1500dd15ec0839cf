import { setImmediate as nextTurn } from "node:timers/promises";
import { type FunctionTable, Listeners, oncePerEngine, type Peer, takesJobs } from "@iii-ts/core/worker";
import { JOB_BUDGET_BYTES } from "./inflow.ts";

const MOST_WAITING_BYTES = JOB_BUDGET_BYTES / 4;

/**
 * Knows which workers are behind: they have stopped reading, or many jobs are waiting for them to read.
 * No jobs are fetched for such a worker until it has caught up, which leaves the budget to the others.
 */
export class WorkerPace {
  /** Fires when `ready` may have changed, while the function table has not. */
  readonly changes = new Listeners();
  readonly #functions: FunctionTable;
  readonly #waitingBytes = new WeakMap<Peer, number>();
  readonly #behind = new Set<Peer>();
  #ready: { among: ReadonlySet<string>; functions: ReadonlySet<string> } | undefined;

  constructor(functions: FunctionTable) {
    this.#functions = functions;
  }

  /** The functions that can take a job, less those whose workers are all behind. */
  get ready(): ReadonlySet<string> {
    const among = this.#functions.ready;
    if (this.#behind.size === 0) return among;
    if (this.#ready?.among !== among) {
      const keepsUp = (id: string): boolean => this.#replicasOf(id).some((peer) => !this.isBehind(peer));
      this.#ready = { among, functions: new Set([...among].filter(keepsUp)) };
    }
    return this.#ready.functions;
  }

  isBehind(peer: Peer): boolean {
    return this.#behind.has(peer);
  }

  /** The least busy replica, or another if that one has much left to read. */
  choose(functionId: string): Peer | undefined {
    const peer = this.#functions.choose(functionId);
    return (peer?.congestion() && this.#replicasOf(functionId).find((other) => !other.congestion())) || peer;
  }

  /** Resolves once one of the replicas has read what it was sent. */
  anyCaughtUp(functionId: string): Promise<void> {
    return Promise.race(this.#replicasOf(functionId).map((peer) => peer.congestion()));
  }

  /** Counts a job as waiting for `peer` until `wait` is over. */
  async countDuring(wait: Promise<void>, peer: Peer, bytes: number): Promise<void> {
    if (this.#count(peer, bytes) > MOST_WAITING_BYTES) void this.markBehind(peer);
    await wait;
    this.#count(peer, -bytes);
  }

  async markBehind(peer: Peer): Promise<void> {
    if (this.isBehind(peer)) return;
    this.#behind.add(peer);
    this.#changed();
    do {
      await peer.congestion();
      // The jobs that were waiting go first, and may fill its connection again.
      await nextTurn();
    } while (peer.congestion());
    this.#behind.delete(peer);
    this.#changed();
  }

  #count(peer: Peer, bytes: number): number {
    const total = (this.#waitingBytes.get(peer) ?? 0) + bytes;
    this.#waitingBytes.set(peer, total);
    return total;
  }

  #replicasOf(functionId: string): Peer[] {
    return this.#functions.find(functionId)?.replicas.filter(takesJobs) ?? [];
  }

  #changed(): void {
    this.#ready = undefined;
    this.changes.emit();
  }
}

export const paceOf = oncePerEngine(({ functions }) => new WorkerPace(functions));
