import { randomUUID } from "node:crypto";
import type { StoreSignals, Transfer } from "@iii-ts/core";
import { repeat } from "@iii-ts/core/adapter";
import { ignore } from "@iii-ts/core/protocol";
import type { KeyTable } from "./key-table.ts";
import { at, type KeyStore, type KeyWrite, put, scanKeys } from "./keys.ts";

/** Four methods cannot notify, so each engine looks this often for the signals of the others. */
const POLL_MS = 100;

export interface Peers extends Pick<Transfer, "storeId" | "isOpenElsewhere"> {
  leave(): Promise<void>;
}

async function storeIdOf(store: KeyStore): Promise<string> {
  const [entry] = (await store.read([at("id")], Infinity)).entries;
  if (entry) return JSON.parse(entry.value);
  await store.commit([
    { checks: [{ ...at("id"), version: null }], writes: [put("id", `"${randomUUID()}"`)], jobs: [] },
  ]);
  return storeIdOf(store);
}

/** Shows the other adapters on a store that this one is open, and passes their signals on. */
export async function joinPeers(store: KeyStore, signals: StoreSignals, leaseMs: number): Promise<Peers> {
  const storeId = await storeIdOf(store);
  const ownKey = `open/${randomUUID()}`;
  const write = (writes: KeyWrite[]): Promise<unknown> => store.commit([{ checks: [], writes, jobs: [] }]);
  let seen = new Set<string>();
  let renewal: Promise<unknown>;

  /** Also removes the marks of adapters that died. Tells whether any other is open. */
  async function renew(): Promise<boolean> {
    const { now } = await store.read([at(ownKey)], Infinity);
    const others = [];
    for await (const entry of scanKeys(store, "open/")) if (entry.key !== ownKey) others.push(entry);
    const expired = others.filter(({ value }) => Number(value) <= now);
    await write([put(ownKey, String(now + leaseMs)), ...expired.map(({ key }) => put(key))]);
    return others.length > expired.length;
  }

  async function listen(): Promise<void> {
    const current = new Set<string>();
    for await (const { value, version } of scanKeys(store, "signal/")) {
      const { kind, address } = JSON.parse(value) as NonNullable<KeyTable["signal"]>;
      if (!seen.has(version)) signals[kind](address);
      current.add(version);
    }
    seen = current;
  }

  await renew();
  // The consumers report a store that is away, and the next run makes up for one that failed.
  const stops = [repeat(POLL_MS, listen, ignore), repeat(leaseMs / 3, () => (renewal = renew()), ignore)];
  return {
    storeId,
    isOpenElsewhere: renew,
    async leave() {
      for (const stop of stops) stop();
      await renewal.then(() => write([put(ownKey)])).catch(ignore);
    },
  };
}
