import type { InboxName } from "@iii-ts/jobs";
import type { Labels } from "./families.ts";

const MOST_NAMED_PER_KIND = 100;

interface Sides {
  named: Set<string>;
  summed: Set<string>;
}

function keyOf({ name, functionId }: InboxName): string {
  return JSON.stringify([name, functionId]);
}

/**
 * Names the first inboxes of each kind, and sums the rest under `overflow="true"`. An inbox never changes sides,
 * so no counter falls.
 */
export class InboxLabels {
  readonly #byKind = new Map<string, Sides>();

  of(inbox: InboxName): Labels {
    const { kind, name, functionId } = inbox;
    const sides = this.#byKind.get(kind) ?? { named: new Set(), summed: new Set() };
    const key = keyOf(inbox);
    this.#byKind.set(kind, sides);
    const isNamed = sides.named.has(key) || (sides.named.size < MOST_NAMED_PER_KIND && !sides.summed.has(key));
    sides[isNamed ? "named" : "summed"].add(key);
    if (!isNamed) return { kind, overflow: "true" };
    return { kind, queue: name, ...(functionId !== undefined && { function: functionId }) };
  }

  /** Frees an inbox's name for another. Tells whether it was part of the sum. */
  release(inbox: InboxName): boolean {
    const sides = this.#byKind.get(inbox.kind);
    sides?.named.delete(keyOf(inbox));
    return sides?.summed.delete(keyOf(inbox)) ?? false;
  }
}
