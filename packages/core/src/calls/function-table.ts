import { checkName, EngineError, type FunctionDetails } from "@iii-ts/protocol";
import { Listeners } from "../flow/listeners.ts";
import type { Peer } from "./peer.ts";

export interface FunctionRecord {
  readonly id: string;
  /** From the latest registration. */
  details: FunctionDetails;
  /** The in-process worker that provides it. Such a function has no replicas. */
  readonly builtInWorker: string | undefined;
  /** Least recently chosen first. */
  readonly replicas: Peer[];
}

function isBetter(candidate: Peer, best: Peer): boolean {
  if (candidate.isBlocked !== best.isBlocked) return best.isBlocked;
  return candidate.isInDoubt === best.isInDoubt ? candidate.load < best.load : best.isInDoubt;
}

export function takesJobs({ status, isBlocked }: Peer): boolean {
  return status === "live" && !isBlocked;
}

/** Which of this engine's workers can run which function. That decides which jobs it claims. */
export class FunctionTable {
  /** Fires once after the changes of a tick to `available` or `ready`. */
  readonly changes = new Listeners();
  readonly #records = new Map<string, FunctionRecord>();
  #available: ReadonlySet<string> | undefined = new Set();
  #ready: ReadonlySet<string> | undefined;
  #outliving: ReadonlySet<string> | undefined;
  #isChangeQueued = false;

  /** The functions that have a worker which is not leaving. */
  get available(): ReadonlySet<string> {
    this.#available ??= this.#idsWith(({ status }) => status === "live");
    return this.#available;
  }

  /** Those that can take a job now. */
  get ready(): ReadonlySet<string> {
    this.#ready ??= this.#idsWith(takesJobs);
    return this.#ready;
  }

  /** Those with a worker whose handlers would outlive this engine. */
  get outliving(): ReadonlySet<string> {
    this.#outliving ??= this.#idsWith(({ keepsJobs = false }) => keepsJobs);
    return this.#outliving;
  }

  all(): FunctionRecord[] {
    return [...this.#records.values()];
  }

  find(id: string): FunctionRecord | undefined {
    return this.#records.get(id);
  }

  add(id: string, peer: Peer, details: FunctionDetails, builtInWorker?: string): void {
    checkName("function id", id);
    const record = this.#records.get(id) ?? { id, details, builtInWorker, replicas: [] };
    if (record.replicas.length > 0 && (record.builtInWorker ?? builtInWorker) !== undefined) {
      throw new EngineError(
        "FUNCTION_ID_TAKEN",
        `${JSON.stringify(id)} belongs to ${record.builtInWorker ?? "a connected worker"}. Choose another id.`,
      );
    }
    record.details = details;
    if (!record.replicas.includes(peer)) {
      // The newcomer may be an earlier replica that reconnected and left a half-open socket behind.
      for (const replica of record.replicas) replica.probe();
      record.replicas.push(peer);
    }
    this.#records.set(id, record);
    this.changed();
  }

  /** Touches only `peer`'s own registration. */
  remove(id: string, peer: Peer): void {
    const replicas = this.#records.get(id)?.replicas;
    if (!replicas?.includes(peer)) return;
    replicas.splice(replicas.indexOf(peer), 1);
    if (replicas.length === 0) this.#records.delete(id);
    this.changed();
  }

  removeAll(peer: Peer): void {
    for (const id of this.#records.keys()) this.remove(id, peer);
  }

  /** The least busy replica; equals take turns. A draining worker is chosen only for its own calls. `among` narrows the choice. */
  choose(id: string, caller?: Peer, among?: ReadonlySet<Peer>): Peer | undefined {
    const replicas = this.#records.get(id)?.replicas;
    if (!replicas) return undefined;
    let best: Peer | undefined;
    for (const replica of replicas) {
      if (among && !among.has(replica)) continue;
      if ((replica.status === "live" || replica === caller) && (!best || isBetter(replica, best))) best = replica;
    }
    if (best && replicas.length > 1) replicas.push(...replicas.splice(replicas.indexOf(best), 1));
    return best;
  }

  canRun(id: string, peer: Peer): boolean {
    return takesJobs(peer) && (this.#records.get(id)?.replicas.includes(peer) ?? false);
  }

  /** Also to be called when a peer's status changes. */
  changed(): void {
    this.#available = undefined;
    this.#ready = undefined;
    this.#outliving = undefined;
    if (this.#isChangeQueued) return;
    this.#isChangeQueued = true;
    queueMicrotask(() => {
      this.#isChangeQueued = false;
      this.changes.emit();
    });
  }

  #idsWith(fits: (replica: Peer) => boolean): Set<string> {
    return new Set(this.all().flatMap(({ id, replicas }) => (replicas.some(fits) ? [id] : [])));
  }
}
