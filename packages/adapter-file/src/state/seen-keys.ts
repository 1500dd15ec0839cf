import type { Entry, Key, Version } from "@iii-ts/core";

const MOST_KEYS = 4096;
const LONGEST_KEPT_VALUE = 1024;

/** Where a key is stored, and what its row holds. */
export interface Seen {
  row: number;
  version: Version;
  expiresAt: number | undefined;
  /** Absent if the value is long, or was not read. */
  entry: Entry | undefined;
}

export function seenOf(row: number, entry: Entry): Seen {
  const { version, expiresAt, value } = entry;
  return { row, version, expiresAt, entry: value.length <= LONGEST_KEPT_VALUE ? entry : undefined };
}

/** The keys lately read or written, with `null` for a missing one. Nobody else writes the file, so they need no lookup. */
export class SeenKeys {
  #byScope = new Map<string, Map<string, Seen | null>>();
  #size = 0;

  get({ scope, key }: Key): Seen | null | undefined {
    return this.#byScope.get(scope)?.get(key);
  }

  set({ scope, key }: Key, seen: Seen | null): void {
    let keys = this.#byScope.get(scope);
    if (!keys) {
      keys = new Map();
      this.#byScope.set(scope, keys);
    }
    this.#size -= keys.size;
    this.#size += keys.set(key, seen).size;
  }

  makeRoom(count: number): void {
    if (this.#size + count > MOST_KEYS) this.clear();
  }

  clear(): void {
    this.#byScope = new Map();
    this.#size = 0;
  }
}
