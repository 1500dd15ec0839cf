import type { Commit, Entry, Key, Transactional } from "@iii-ts/core";
import { newJobId, RESERVED_SCOPE_PREFIX, type ScannedEntry } from "@iii-ts/core/adapter";
import { LIMITS, MIB } from "@iii-ts/core/protocol";

export type KeyStore = Omit<Transactional, "outbox">;
export type KeyWrite = Commit["writes"][number];

/**
 * Holds the whole outbox, under these keys. An inbox is written as a digest of its name.
 *
 * - `inbox/INBOX` is its row. Every change to the inbox checks this key's version and gives it a new one.
 * - `rows/INBOX/…` are its jobs, and `turn/INBOX` names a transaction that other engines should let through.
 * - `signal/INBOX/KIND` gets a new version with each signal, and `open/ID` says until when an adapter is open.
 * - `id` tells this store from others.
 */
export const OUTBOX_SCOPE = `${RESERVED_SCOPE_PREFIX}outbox`;

export function at(key: string): Key {
  return { scope: OUTBOX_SCOPE, key };
}

/** No `text` deletes the key. */
export function put(key: string, text?: string): KeyWrite {
  return text === undefined ? at(key) : { ...at(key), entry: { value: text, version: newJobId() } };
}

/** Reads any number of keys, though not as one snapshot. */
export async function readAll(store: KeyStore, keys: readonly Key[]): Promise<(Entry | undefined)[]> {
  const entries: (Entry | undefined)[] = [];
  while (entries.length < keys.length) {
    const rest = keys.slice(entries.length, entries.length + LIMITS.transactionItems);
    entries.push(...(await store.read(rest, LIMITS.messageBytes)).entries);
  }
  return entries;
}

export async function* scanKeys(
  store: KeyStore,
  prefix: string,
  after?: string,
  limit = Infinity,
): AsyncGenerator<ScannedEntry> {
  for (let left = limit, last = after; left > 0; ) {
    const request = { prefix, after: last, limit: Math.min(left, LIMITS.transactionItems), maxBytes: MIB };
    const { entries, more } = await store.scan(OUTBOX_SCOPE, request);
    yield* entries;
    left = more ? left - entries.length : 0;
    last = entries.at(-1)?.key;
  }
}

/** Text that sorts as the number does. Its bits do so once the sign is flipped, with all the rest if it is negative. */
export function sortable(number: number): string {
  const bits = new BigUint64Array(Float64Array.of(number + 0).buffer)[0] as bigint;
  return (bits ^ (number < 0 ? 2n ** 64n - 1n : 2n ** 63n)).toString(16).padStart(16, "0");
}
