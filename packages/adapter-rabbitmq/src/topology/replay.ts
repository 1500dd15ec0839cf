import { type Change, Listings } from "./listings.ts";

/** Covers the names, the arguments, the envelope and the window of grouped jobs. */
export const FORMAT = 1;

/** The sum of the events up to an offset, so that a reader need not start at the first. */
export interface Snapshot {
  through: number;
  changes: Change[];
  /** The ids of the events whose echo is still to come. */
  unechoed: string[];
}

/** One with neither a change nor a snapshot only marks a place in the stream. */
export interface CatalogEvent {
  format: number;
  id: string;
  change?: Change;
  /** A queue that was deleted and made again. It matters only to the engines that are running. */
  recreated?: string;
  snapshot?: Snapshot;
}

export interface Placed {
  event: CatalogEvent;
  offset: number;
}

/** Whether jobs depend on the event, so that it has to outlast a power cut. */
export function isLasting({ change }: CatalogEvent): boolean {
  return change !== undefined && change.idleSince === undefined;
}

/** Adds up the catalog's events. */
export class Replay {
  readonly listings = new Listings();
  newestFormat = FORMAT;
  /** The events since the latest snapshot. */
  backlog = 0;
  readonly #isEchoed = new Map<string, boolean>();
  #offset = -1;

  /** From all the events since offset `start`. Gives nothing if more of the stream is needed. */
  static of(events: readonly Placed[], start: number): Replay | undefined {
    const snapshot = events.findLast(
      ({ event }) => event.format === FORMAT && event.snapshot && event.snapshot.through + 1 >= start,
    )?.event.snapshot;
    if (!snapshot && start > 0) return undefined;
    const replay = new Replay();
    for (const change of snapshot?.changes ?? []) replay.listings.apply(change);
    for (const id of snapshot?.unechoed ?? []) replay.#isEchoed.set(id, false);
    for (const placed of events) if (placed.offset > (snapshot?.through ?? -1)) replay.add(placed);
    return replay;
  }

  /** Gives the change that it made, if any. */
  add({ event, offset }: Placed): Change | undefined {
    this.#offset = offset;
    this.backlog = event.snapshot ? 0 : this.backlog + 1;
    if (event.format > this.newestFormat) this.newestFormat = event.format;
    if (event.format !== FORMAT || !event.change) return undefined;
    const isEcho = this.#isEchoed.has(event.id);
    if (isLasting(event)) this.#isEchoed.set(event.id, isEcho);
    if (isEcho) return undefined;
    this.listings.apply(event.change);
    return event.change;
  }

  snapshot(): Snapshot {
    const unechoed = [...this.#isEchoed].flatMap(([id, isEchoed]) => (isEchoed ? [] : id));
    return { through: this.#offset, changes: [...this.listings.asChanges()], unechoed };
  }
}
