import type { Entry, Key, Version } from "@iii-ts/core";
import { MIB } from "@iii-ts/core/protocol";

const MOST_BYTES = 4 * MIB;
const BYTES_PER_KEY = 100;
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

function bytesOf(key: string, seen: Seen | null | undefined): number {
  return seen === undefined ? 0 : BYTES_PER_KEY + key.length + (seen?.entry?.value.length ?? 0);
}

/** The keys lately read or written, with `null` for a missing one. Nobody else writes the file, so they need no lookup. */
export class SeenKeys {
  #byScope = new Map<string, Map<string, Seen | null>>();
  #bytes = 0;

  get({ scope, key }: Key): Seen | null | undefined {
    return this.#byScope.get(scope)?.get(key);
  }

  set({ scope, key }: Key, seen: Seen | null): void {
    let keys = this.#byScope.get(scope);
    if (!keys) {
      keys = new Map();
      this.#byScope.set(scope, keys);
      this.#bytes += 2 * BYTES_PER_KEY + scope.length;
    }
    this.#bytes += bytesOf(key, seen) - bytesOf(key, keys.get(key));
    keys.set(key, seen);
  }

  makeRoom(): void {
    if (this.#bytes > MOST_BYTES) this.clear();
  }

  clear(): void {
    this.#byScope = new Map();
    this.#bytes = 0;
  }
}
