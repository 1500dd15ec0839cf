import type { Entry } from "@iii-ts/core";
import { MIB } from "@iii-ts/core/protocol";
import type { Pending, Unit } from "./batch.ts";
import type { Snapshot } from "./snapshot.ts";
import type { Cell } from "./staged-draft.ts";

/** A read serves this long as the store's time, and as news of other engines' claims. */
const FRESH_MS = 50;
const DISTRUST_MS = 1000;
const LONGEST_VALUE = 1024;
const MOST_BYTES = 4 * MIB;
const BYTES_PER_ENTRY = 100;

export interface Guessed {
  snapshot: Snapshot;
  known: Pending[];
  putOff: Pending[];
}

/**
 * What a remote store probably holds: the small entries that this engine has lately read or written. A round that goes
 * by them saves its read. Its commits check every key, so a wrong guess costs only time.
 */
export class Guesses {
  /** By key id. `null` is a missing key. */
  #entries = new Map<string, Entry | null>();
  #bytes = 0;
  #latestRead: { sentAt: number } & Pick<Snapshot, "now" | "epochCheck"> = {
    sentAt: -Infinity,
    now: 0,
    epochCheck: undefined,
  };
  #wrongAt = -Infinity;

  /**
   * Puts off the mutations whose keys it does not know, with all that must follow them. Gives nothing if the round
   * should read. The snapshot's time is never behind the store's, so no lifetime or sleep that starts now ends early.
   */
  guess(taken: readonly Pending[]): Guessed | undefined {
    const time = performance.now();
    const { sentAt, now, epochCheck } = this.#latestRead;
    if (time - sentAt > FRESH_MS || time - this.#wrongAt < DISTRUST_MS) return undefined;
    const [known, putOff]: [Pending[], Pending[]] = [[], []];
    const cells = new Map<string, Cell>();
    const blocked = new Set<unknown>();
    for (const pending of taken) {
      const { links, mutation } = pending;
      const caller = mutation.origin?.caller;
      const isBlocked = blocked.size > 0 && (blocked.has(caller) || links.some((link) => blocked.has(link)));
      if (!isBlocked && this.#addCells(cells, pending)) known.push(pending);
      else if (pending.wasPutOff || putOff.push(pending) > taken.length / 2) return undefined;
      else for (const link of caller ? [caller, ...links] : links) blocked.add(link);
    }
    for (const pending of putOff) pending.wasPutOff = true;
    return { snapshot: { now: now + time - sentAt, cells, epochCheck, claimsChange: undefined }, known, putOff };
  }

  async learnFrom(read: () => Promise<Snapshot>): Promise<Snapshot> {
    const sentAt = performance.now();
    const snapshot = await read();
    this.#latestRead = { sentAt, now: snapshot.now, epochCheck: snapshot.epochCheck };
    for (const [id, { stored }] of snapshot.cells) this.#keep(id, stored);
    return snapshot;
  }

  committed({ links }: Unit, cells: Snapshot["cells"]): void {
    for (const link of links) {
      const cell = cells.get(link);
      if (cell && cell.current !== cell.stored) this.#keep(link, cell.current);
    }
  }

  /** After a commit that did not go through: another engine is at these keys, or the store is failing. */
  distrust(): void {
    this.#wrongAt = performance.now();
    this.#forget();
  }

  #addCells(cells: Map<string, Cell>, { links, mutation }: Pending): boolean {
    return mutation.keys.every((key, index) => {
      const id = links[index] as string;
      const entry = this.#entries.get(id);
      if (entry !== undefined) cells.set(id, { key, stored: entry ?? undefined, current: entry ?? undefined });
      return entry !== undefined;
    });
  }

  #keep(id: string, entry: Entry | undefined): void {
    const before = this.#entries.get(id);
    if (before !== undefined) this.#bytes -= bytesOf(id, before);
    // Only the store's own clock may end a lifetime.
    if (entry && (entry.value.length > LONGEST_VALUE || entry.expiresAt !== undefined))
      return void this.#entries.delete(id);
    if (this.#bytes > MOST_BYTES) this.#forget();
    this.#entries.set(id, entry ?? null);
    this.#bytes += bytesOf(id, entry);
  }

  #forget(): void {
    this.#entries = new Map();
    this.#bytes = 0;
  }
}

function bytesOf(id: string, entry: Entry | null | undefined): number {
  return BYTES_PER_ENTRY + id.length + (entry?.value.length ?? 0);
}
