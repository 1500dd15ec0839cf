import { type Inbox, inboxKey } from "@iii-ts/core";
import { type Lane, laneKey, type Part } from "./names.ts";

/** What all engines know about an inbox. */
export interface Listing {
  inbox: Inbox;
  /** By `laneKey`. The main lane always exists, and is left out. */
  lanes: Map<string, Lane>;
  parts: Set<Part>;
  collecting: boolean;
  /** When it was first seen without consumers. */
  idleSince?: number;
}

/** Lists the inbox if it is not listed yet, then sets what it names. */
export interface Change {
  inbox: Inbox;
  lane?: Lane;
  part?: Part;
  collecting?: boolean;
  idleSince?: number | null;
  /** Takes the inbox off the list instead. */
  removedAt?: number;
}

/** The sum of the catalog's changes. */
export class Listings {
  readonly listed = new Map<string, Listing>();
  readonly removals = new Map<string, { inbox: Inbox; removedAt: number }>();

  apply({ inbox, lane, part, collecting, idleSince, removedAt }: Change): void {
    const key = inboxKey(inbox);
    if (removedAt !== undefined) {
      this.listed.delete(key);
      this.removals.set(key, { inbox, removedAt });
      return;
    }
    const known = this.listed.get(key);
    // A late change of `idleSince` does not bring a removed inbox back.
    if (!known && idleSince !== undefined) return;
    const listing: Listing = known ?? { inbox, lanes: new Map(), parts: new Set(), collecting: "queue" in inbox };
    this.listed.set(key, listing);
    if (lane) listing.lanes.set(laneKey(lane), lane);
    if (part) listing.parts.add(part);
    if (collecting !== undefined) listing.collecting = collecting;
    if (idleSince !== undefined) listing.idleSince = idleSince ?? undefined;
  }

  /** The changes that build this from nothing. */
  *asChanges(): Iterable<Change> {
    yield* this.removals.values();
    yield* new Listings().lostSince(this);
    for (const { inbox, idleSince } of this.listed.values()) if (idleSince !== undefined) yield { inbox, idleSince };
  }

  /** The changes that restore what `earlier` knew and this has never heard of. */
  *lostSince(earlier: Listings): Iterable<Change> {
    for (const [key, { inbox, lanes, parts, collecting }] of earlier.listed) {
      const removal = this.removals.get(key);
      if (removal && removal.removedAt !== earlier.removals.get(key)?.removedAt) continue;
      const listing = this.listed.get(key);
      if (!listing) yield { inbox, collecting };
      for (const [name, lane] of lanes) if (!listing?.lanes.has(name)) yield { inbox, lane };
      for (const part of parts) if (!listing?.parts.has(part)) yield { inbox, part };
    }
  }
}
