import { randomUUID } from "node:crypto";
import type { Entry, StateAdapter } from "@iii-ts/core";
import type { ScannedEntry } from "@iii-ts/core/worker";
import type { OpenEntry } from "@iii-ts/maintenance";
import { MIB } from "@iii-ts/protocol";

const PAGE = { prefix: "", limit: 1000, maxBytes: 4 * MIB };

/** One scope of one backend, with or without a transactional part. No write to it fires a trigger. */
export class StoredScope {
  readonly #adapter: StateAdapter;
  readonly #scope: string;

  constructor({ state }: OpenEntry, scope: string) {
    this.#adapter = state as StateAdapter;
    this.#scope = scope;
  }

  /** Includes expired entries: the engine that gets them will delete them, and fire their events. */
  async *pages(): AsyncGenerator<ScannedEntry[]> {
    const store = this.#adapter.transactional;
    if (!store) return yield* this.#plainPages();
    for (let after: string | undefined, more = true; more; ) {
      const page = await store.scan(this.#scope, { ...PAGE, after });
      if (page.entries.length > 0) yield page.entries;
      more = page.more;
      after = page.entries.at(-1)?.key;
    }
  }

  async valuesOf(page: readonly { key: string }[]): Promise<(string | undefined)[]> {
    const [scope, store] = [this.#scope, this.#adapter.transactional];
    if (!store) return Promise.all(page.map(({ key }) => this.#adapter.get(scope, key)));
    const keys = page.map(({ key }) => ({ scope, key }));
    const { now, entries } = await store.read(keys, Infinity);
    return entries.map((entry) => ((entry?.expiresAt ?? Infinity) > now ? entry?.value : undefined));
  }

  put(page: readonly ScannedEntry[]): Promise<void> {
    return this.#write(page.map(({ key, ...entry }) => ({ key, entry })));
  }

  /** Gives how many keys there were. Each page comes from a new listing, since an adapter's may not survive a delete. */
  async clear(): Promise<number> {
    for (let count = 0; ; ) {
      const pages = this.pages();
      const { value: page } = await pages.next();
      await pages.return(undefined);
      if (!page) return count;
      await this.#write(page.map(({ key }: ScannedEntry) => ({ key })));
      count += page.length;
    }
  }

  async *#plainPages(): AsyncGenerator<ScannedEntry[]> {
    let [page, bytes]: [ScannedEntry[], number] = [[], 0];
    for await (const { key, value } of this.#adapter.list(this.#scope, "")) {
      bytes += value.length;
      if (page.push({ key, value, version: randomUUID() }) < PAGE.limit && bytes < PAGE.maxBytes) continue;
      yield page;
      [page, bytes] = [[], 0];
    }
    if (page.length > 0) yield page;
  }

  async #write(page: readonly { key: string; entry?: Entry }[]): Promise<void> {
    const [scope, adapter] = [this.#scope, this.#adapter];
    const writes = page.map((write) => ({ scope, ...write }));
    if (adapter.transactional) return void (await adapter.transactional.commit([{ checks: [], writes, jobs: [] }]));
    for (const { key, entry } of page)
      await (entry ? adapter.set(scope, key, entry.value) : adapter.delete(scope, key));
  }
}
