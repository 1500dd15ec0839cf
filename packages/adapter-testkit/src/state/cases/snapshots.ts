import type { ScanRequest, Transactional } from "@iii-ts/core";
import { expect } from "vitest";
import { AMPLE_BYTES } from "../../queue/jobs.ts";
import { jsonOfSize, numbered } from "../../samples.ts";
import { CLOCK_SLACK_MS, HOUR_MS } from "../../trial.ts";
import { at, create, put, read, SCOPE, type StateCase, transactionalCase, write } from "../steps.ts";

const WHOLE_SCOPE: ScanRequest = { prefix: "", limit: 100, maxBytes: AMPLE_BYTES };

async function scanKeys(
  store: Transactional,
  request: Partial<ScanRequest>,
): Promise<{ keys: string[]; more: boolean }> {
  const { entries, more } = await store.scan(SCOPE, { ...WHOLE_SCOPE, ...request });
  return { keys: entries.map(({ key }) => key), more };
}

export const snapshotCases: StateCase[] = [
  transactionalCase("reads keys in the order asked, with gaps for the missing", async (store) => {
    const [a, b] = [put("a", "[]"), { ...put("a", "null", Date.now() + HOUR_MS), scope: "other" }];
    await write(store, a, b);
    const { entries } = await store.read(
      [at("missing"), b, a, at("missing too")].map(({ scope, key }) => ({ scope, key })),
      AMPLE_BYTES,
    );
    expect(entries).toEqual([undefined, b.entry, a.entry, undefined]);
    expect(await read(store)).toEqual([]);
  }),

  transactionalCase("stops a read or a scan after the entry that reaches maxBytes", async (store) => {
    const keys = ["a", "b", "c", "d"];
    await write(store, ...keys.map((key) => put(key, jsonOfSize(1000))));
    for (const [maxBytes, count] of [
      [1, 1],
      [1500, 2],
      [2000, 2],
    ] as const) {
      expect((await store.read(keys.map(at), maxBytes)).entries).toHaveLength(count);
      expect(await scanKeys(store, { maxBytes })).toEqual({ keys: keys.slice(0, count), more: true });
    }
  }),

  transactionalCase("never reads half of a commit", async (store) => {
    const keys = numbered("k", 10);
    const rounds = Array.from({ length: 20 }, (_, round) => `${round}`);
    const writing = async (): Promise<void> => {
      for (const round of rounds) await write(store, ...keys.map((key) => put(key, round)));
    };
    const reading = async (): Promise<void> => {
      for (const _ of rounds) expect(new Set((await read(store, ...keys)).map((entry) => entry?.value)).size).toBe(1);
    };
    await Promise.all([writing(), reading()]);
  }),

  transactionalCase("scans from after a key, within a prefix, up to a limit", async (store) => {
    expect(await scanKeys(store, {})).toEqual({ keys: [], more: false });
    await write(store, ...["", "a", "b", "b1", "b～", "b😀", "c"].map((key) => put(key, "1")));
    expect(await scanKeys(store, { limit: 2 })).toEqual({ keys: ["", "a"], more: true });
    expect(await scanKeys(store, { after: "", limit: 1 })).toEqual({ keys: ["a"], more: true });
    const underB = async (after: string) => scanKeys(store, { prefix: "b", after });
    expect(await underB("")).toEqual({ keys: ["b", "b1", "b～", "b😀"], more: false });
    expect(await underB("b")).toEqual({ keys: ["b1", "b～", "b😀"], more: false });
    expect(await underB("b2")).toEqual({ keys: ["b～", "b😀"], more: false });
    expect(await underB("b😀")).toEqual({ keys: [], more: false });
    expect(await underB("z")).toEqual({ keys: [], more: false });
  }),

  transactionalCase("neither hides nor removes an expired entry", async (store) => {
    const expired = put("k", "1", Date.now() - HOUR_MS);
    await write(store, expired);
    expect((await store.expiring(10)).entries).toEqual([{ ...at("k"), expiresAt: expired.entry.expiresAt }]);
    expect(await read(store, "k")).toEqual([expired.entry]);
    expect((await store.scan(SCOPE, WHOLE_SCOPE)).entries).toEqual([{ key: "k", ...expired.entry }]);
    expect(await store.commit([create("k")])).toEqual([false]);
  }),

  transactionalCase("lists lifetimes soonest first, as they are set, moved and cleared", async (store) => {
    const inHours = (hours: number): number => 4_000_000_000_001 + hours * HOUR_MS;
    const soonest = async (limit: number) => (await store.expiring(limit)).entries.map(({ key }) => key);
    const elsewhere = { scope: "{x}:y", key: "z:" };
    await write(store, put("a", "1", inHours(3)), put("b", "1", inHours(1)), put("c", "1", inHours(2)), put("d", "1"));
    await write(store, { ...put("", "1", inHours(4)), ...elsewhere });
    expect(await soonest(2)).toEqual(["b", "c"]);
    await write(store, put("b", "1", inHours(5)), put("c", "1"), at("a"));
    expect((await store.expiring(10)).entries).toEqual([
      { ...elsewhere, expiresAt: inHours(4) },
      { ...at("b"), expiresAt: inHours(5) },
    ]);
  }),

  transactionalCase("gives the store's time in milliseconds since the epoch", async (store) => {
    const startedAt = Date.now();
    for (const { now } of [
      await store.read([at("k")], 1),
      await store.scan(SCOPE, WHOLE_SCOPE),
      await store.expiring(1),
    ]) {
      expect(now).toBeGreaterThanOrEqual(startedAt - CLOCK_SLACK_MS);
      expect(now).toBeLessThanOrEqual(Date.now() + CLOCK_SLACK_MS);
    }
  }),
];
