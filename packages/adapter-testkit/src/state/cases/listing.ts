import { expect } from "vitest";
import { AWKWARD_NAMES, numbered } from "../../samples.ts";
import { keysIn, SCOPE, type StateCase, setAll, stateCase } from "../steps.ts";

const KEYS_BY_UTF8 = [
  "",
  "10",
  "9",
  "B",
  "a😀",
  "a\u{10ffff}",
  "a\u{10ffff}z",
  "b",
  "\ud7ff",
  "\ue000",
  ...AWKWARD_NAMES,
].sort((left, right) => Buffer.compare(Buffer.from(left), Buffer.from(right)));

export const listingCases: StateCase[] = [
  stateCase("lists keys in the order of their UTF-8 bytes", async (state) => {
    await setAll(state, KEYS_BY_UTF8.toReversed());
    expect(await keysIn(state, SCOPE)).toEqual(KEYS_BY_UTF8);
  }),

  stateCase("takes a prefix literally", async (state) => {
    await setAll(state, KEYS_BY_UTF8);
    for (const prefix of [...KEYS_BY_UTF8, "a_", "a[", "%", "_", "*", "{", "0", "zz"]) {
      const expected = KEYS_BY_UTF8.filter((key) => key.startsWith(prefix));
      expect(await keysIn(state, SCOPE, prefix), `the keys under ${JSON.stringify(prefix)}`).toEqual(expected);
    }
  }),

  stateCase("lists a scope of over a thousand keys, and lets the caller stop early", async (state) => {
    const keys = numbered("k", 1100);
    await setAll(state, keys);
    expect(await keysIn(state, SCOPE)).toEqual(keys);
    for await (const { key } of state.list(SCOPE, "")) {
      // A cursor that is still open must not lock the store.
      await state.delete(SCOPE, key);
      break;
    }
    expect(await keysIn(state, SCOPE, "k000")).toEqual(keys.slice(1, 10));
  }),

  stateCase("lists a scope for as long as it holds a key", async (state) => {
    await state.get("read", "k");
    await state.delete("deleted", "k");
    expect(await keysIn(state, "listed")).toEqual([]);
    expect(await state.listGroups()).toEqual([]);
    await setAll(state, ["a", "b", "a"]);
    await state.delete(SCOPE, "a");
    await state.delete(SCOPE, "a");
    expect(await state.listGroups()).toEqual([SCOPE]);
    await state.delete(SCOPE, "b");
    expect(await state.listGroups()).toEqual([]);
  }),
];
