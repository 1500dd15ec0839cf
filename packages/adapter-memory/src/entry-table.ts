import { compareKeys, type Entry, type Key, type ScanRequest } from "@iii-ts/core";
import type { ScannedEntry } from "@iii-ts/core/adapter";
import { OrderedMap } from "@js-sdsl/ordered-map";

type Expiry = Key & { expiresAt: number };

function compareExpiries(left: Expiry, right: Expiry): number {
  return left.expiresAt - right.expiresAt || compareKeys(left.scope, right.scope) || compareKeys(left.key, right.key);
}

/** Entries in key order within each scope, and those with a lifetime also in the order that they end. */
export class EntryTable {
  readonly #scopes = new Map<string, OrderedMap<string, Entry>>();
  readonly #expiries = new OrderedMap<Expiry, null>([], compareExpiries);

  scopes(): string[] {
    return [...this.#scopes.keys()];
  }

  get({ scope, key }: Key): Entry | undefined {
    return this.#scopes.get(scope)?.getElementByKey(key);
  }

  /** No `entry` deletes the key. */
  write({ scope, key }: Key, entry: Entry | undefined): void {
    const entries = this.#scopes.get(scope) ?? new OrderedMap<string, Entry>([], compareKeys);
    const oldExpiry = entries.getElementByKey(key)?.expiresAt;
    if (oldExpiry !== undefined) this.#expiries.eraseElementByKey({ scope, key, expiresAt: oldExpiry });
    if (entry?.expiresAt !== undefined) this.#expiries.setElement({ scope, key, expiresAt: entry.expiresAt }, null);
    if (entry) entries.setElement(key, entry);
    else entries.eraseElementByKey(key);
    if (entries.empty()) this.#scopes.delete(scope);
    else this.#scopes.set(scope, entries);
  }

  scan(scope: string, { prefix, after, limit, maxBytes }: ScanRequest): { entries: ScannedEntry[]; more: boolean } {
    const entries: ScannedEntry[] = [];
    const all = this.#scopes.get(scope);
    if (!all) return { entries, more: false };
    const at = after !== undefined && compareKeys(after, prefix) >= 0 ? all.upperBound(after) : all.lowerBound(prefix);
    const end = all.end();
    for (let bytes = 0; !at.equals(end); at.next()) {
      const { 0: key, 1: entry } = at.pointer;
      if (!key.startsWith(prefix)) break;
      if (entries.length >= limit || (entries.length > 0 && bytes >= maxBytes)) return { entries, more: true };
      entries.push({ ...entry, key });
      bytes += entry.value.length;
    }
    return { entries, more: false };
  }

  expiring(limit: number): Expiry[] {
    const soonest: Expiry[] = [];
    for (const [expiry] of this.#expiries) {
      if (soonest.length >= limit) break;
      soonest.push({ ...expiry });
    }
    return soonest;
  }
}
