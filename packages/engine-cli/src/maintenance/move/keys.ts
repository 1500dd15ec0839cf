import { randomUUID } from "node:crypto";
import type { Entry, StateAdapter } from "@iii-ts/core";
import { MIB, RESERVED_SCOPE_PREFIX, type ScannedEntry } from "@iii-ts/core/worker";
import { describeHolding, type Home, labelOf } from "@iii-ts/maintenance";
import { pagesOf } from "../migrate/shipments.ts";
import { refusal } from "../migrate/stores.ts";

/** Which value stays of a key that both backends have. */
export type Preference = "source" | "target";

const PAGE = { entries: 1000, bytes: 4 * MIB };

/** One scope of one backend, with or without a transactional part. */
class Shelf {
  readonly #adapter: StateAdapter;
  readonly #scope: string;

  constructor({ backend }: Home, scope: string) {
    this.#adapter = backend.adapter as StateAdapter;
    this.#scope = scope;
  }

  get keepsLifetimes(): boolean {
    return this.#adapter.transactional !== undefined;
  }

  async *pages(): AsyncGenerator<ScannedEntry[]> {
    if (this.#adapter.transactional) return yield* pagesOf(this.#adapter.transactional, this.#scope);
    let [page, bytes]: [ScannedEntry[], number] = [[], 0];
    for await (const { key, value } of this.#adapter.list(this.#scope, "")) {
      bytes += value.length;
      if (page.push({ key, value, version: randomUUID() }) < PAGE.entries && bytes < PAGE.bytes) continue;
      yield page;
      [page, bytes] = [[], 0];
    }
    if (page.length > 0) yield page;
  }

  async valuesOf(page: readonly { key: string }[]): Promise<(string | undefined)[]> {
    const [scope, store] = [this.#scope, this.#adapter.transactional];
    if (!store) return Promise.all(page.map(({ key }) => this.#adapter.get(scope, key)));
    const keys = page.map(({ key }) => ({ scope, key }));
    const { now, entries } = await store.read(keys, Infinity);
    return entries.map((entry) => ((entry?.expiresAt ?? Infinity) > now ? entry?.value : undefined));
  }

  /** No `entry` deletes the key. */
  async write(page: readonly { key: string; entry?: Entry }[]): Promise<void> {
    const [scope, adapter] = [this.#scope, this.#adapter];
    const writes = page.map((write) => ({ scope, ...write }));
    if (adapter.transactional) await adapter.transactional.commit([{ checks: [], writes, jobs: [] }]);
    else
      for (const { key, entry } of page)
        await (entry ? adapter.set(scope, key, entry.value) : adapter.delete(scope, key));
  }
}

/** Two adapters that do not say where their data is may reach the same, and a move would then delete it. */
async function refuseSameData(from: Home, to: Home): Promise<void> {
  const [source, target] = [from, to].map((home) => home.backend.adapter) as [StateAdapter, StateAdapter];
  const [scope, key] = [`${RESERVED_SCOPE_PREFIX}probe`, randomUUID()];
  await source.set(scope, key, "0");
  const isSame = (await target.get(scope, key).catch(() => undefined)) !== undefined;
  await source.delete(scope, key);
  if (isSame)
    throw refusal(`Two entries reach the data of ${labelOf(from.backend)}. Set allow_other_data: true on both.`);
}

/** Makes every refusal that moving the scope could meet. */
export async function checkKeys(scope: string, from: Home, to: Home, prefer: Preference | undefined): Promise<void> {
  await refuseSameData(from, to);
  const target = new Shelf(to, scope);
  for await (const page of new Shelf(from, scope).pages()) {
    if (!target.keepsLifetimes && page.some(({ expiresAt }) => expiresAt !== undefined)) {
      throw refusal(
        `${labelOf(to.backend)} cannot hold the lifetimes in ${describeHolding({ scope })}. Choose another backend.`,
      );
    }
    const present = prefer ? [] : await target.valuesOf(page);
    const clash = page.find(({ value }, index) => (present[index] ?? value) !== value);
    if (!clash) continue;
    throw refusal(
      `The key ${JSON.stringify(clash.key)} of ${describeHolding({ scope })} has one value in ${labelOf(from.backend)} and another in ${labelOf(to.backend)}. To keep the first of all such keys, add --prefer source; for the second, --prefer target.`,
    );
  }
}

/** Versions and lifetimes go with the values, and no trigger fires. */
export async function copyKeys(scope: string, from: Home, to: Home, prefer: Preference | undefined): Promise<void> {
  const target = new Shelf(to, scope);
  for await (const page of new Shelf(from, scope).pages()) {
    const present = prefer === "source" ? [] : await target.valuesOf(page);
    const wanted = page.filter((_, index) => present[index] === undefined);
    await target.write(wanted.map(({ key, ...entry }) => ({ key, entry })));
  }
}

/** Gives how many there were. Each page comes from a new listing, since an adapter's may not survive a delete. */
export async function deleteKeys(scope: string, from: Home): Promise<number> {
  const source = new Shelf(from, scope);
  for (let count = 0; ; ) {
    const pages = source.pages();
    const { value: page } = await pages.next();
    await pages.return(undefined);
    if (!page) return count;
    await source.write(page.map(({ key }: ScannedEntry) => ({ key })));
    count += page.length;
  }
}
