import type { InboxName } from "@iii-ts/core";
import type { Labels } from "./families.ts";

const MOST_NAMED_PER_KIND = 100;

/**
 * Names the first inboxes of each kind, and sums the rest under `overflow="true"`. An inbox never changes sides,
 * so no counter falls.
 */
export class InboxLabels {
  readonly #named = new Map<string, Set<string>>();

  of({ kind, name, functionId }: InboxName): Labels {
    const named = this.#named.get(kind) ?? new Set();
    const key = JSON.stringify([name, functionId]);
    this.#named.set(kind, named);
    if (named.size < MOST_NAMED_PER_KIND) named.add(key);
    if (!named.has(key)) return { kind, overflow: "true" };
    return { kind, queue: name, ...(functionId !== undefined && { function: functionId }) };
  }
}
