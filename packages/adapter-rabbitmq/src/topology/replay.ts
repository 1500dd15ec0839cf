import { type Change, Listings } from "./listings.ts";

/** Covers the names, the arguments, the envelope and the window of grouped jobs. */
export const FORMAT = 1;

/** The sum of the entries up to an offset, so that a reader need not start at the first. */
export interface Snapshot {
  through: number;
  changes: Change[];
  /** The ids of the entries whose echo is still to come. */
  unechoed: string[];
}

/** One with neither a change nor a snapshot only marks a place in the stream. */
export interface Entry {
  format: number;
  id: string;
  change?: Change;
  /** A queue that was deleted and made again. It matters only to the engines that are running. */
  recreated?: string;
  snapshot?: Snapshot;
}

export interface Placed {
  entry: Entry;
  offset: number;
}

/** Whether jobs depend on the entry, so that it has to outlast a power cut. */
export function isLasting({ change }: Entry): boolean {
  return change !== undefined && change.idleSince === undefined;
}

/** Adds up the catalog's entries. */
export class Replay {
  readonly listings = new Listings();
  newestFormat = FORMAT;
  /** The entries since the latest snapshot. */
  backlog = 0;
  readonly #isEchoed = new Map<string, boolean>();
  #offset = -1;

  /** From all the entries since offset `start`. Gives nothing if more of the stream is needed. */
  static of(entries: readonly Placed[], start: number): Replay | undefined {
    const snapshot = entries.findLast(
      ({ entry }) => entry.format === FORMAT && entry.snapshot && entry.snapshot.through + 1 >= start,
    )?.entry.snapshot;
    if (!snapshot && start > 0) return undefined;
    const replay = new Replay();
    for (const change of snapshot?.changes ?? []) replay.listings.apply(change);
    for (const id of snapshot?.unechoed ?? []) replay.#isEchoed.set(id, false);
    for (const placed of entries) if (placed.offset > (snapshot?.through ?? -1)) replay.add(placed);
    return replay;
  }

  /** Gives the change that it made, if any. */
  add({ entry, offset }: Placed): Change | undefined {
    this.#offset = offset;
    this.backlog = entry.snapshot ? 0 : this.backlog + 1;
    if (entry.format > this.newestFormat) this.newestFormat = entry.format;
    if (entry.format !== FORMAT || !entry.change) return undefined;
    const isEcho = this.#isEchoed.has(entry.id);
    if (isLasting(entry)) this.#isEchoed.set(entry.id, isEcho);
    if (isEcho) return undefined;
    this.listings.apply(entry.change);
    return entry.change;
  }

  snapshot(): Snapshot {
    const unechoed = [...this.#isEchoed].flatMap(([id, isEchoed]) => (isEchoed ? [] : id));
    return { through: this.#offset, changes: [...this.listings.asChanges()], unechoed };
  }
}
