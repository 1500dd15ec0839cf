import { digest } from "@iii-ts/core/adapter";
import { LIMITS } from "@iii-ts/core/protocol";
import { expect } from "vitest";
import { AMBIGUOUS_PAIRS, AWKWARD_JSON, AWKWARD_NAMES, jsonOfSize, nameOfSize, numbered } from "../../samples.ts";
import { keysIn, SCOPE, type StateCase, stateCase } from "../steps.ts";

const NAMES = ["", ...AWKWARD_NAMES, nameOfSize(LIMITS.keyBytes, "1"), nameOfSize(LIMITS.keyBytes, "2")];

export const valueCases: StateCase[] = [
  stateCase("reports what each set and delete changed", async (state) => {
    expect(await state.get(SCOPE, "k")).toBeUndefined();
    expect(await state.set(SCOPE, "k", "1")).toEqual({ before: undefined, after: "1" });
    expect(await state.set(SCOPE, "k", "2")).toEqual({ before: "1", after: "2" });
    expect(await state.set(SCOPE, "k", "2")).toEqual({ before: "2", after: "2" });
    expect(await state.get(SCOPE, "k")).toBe("2");
    expect(await state.delete(SCOPE, "k")).toEqual({ before: "2", after: undefined });
    expect(await state.delete(SCOPE, "k")).toEqual({ before: undefined, after: undefined });
    expect(await state.get(SCOPE, "k")).toBeUndefined();
  }),

  stateCase("tells a stored null from a missing key", async (state) => {
    await state.set(SCOPE, "k", "null");
    expect(await state.get(SCOPE, "k")).toBe("null");
    expect(await keysIn(state, SCOPE)).toEqual(["k"]);
    expect(await state.set(SCOPE, "k", "null")).toEqual({ before: "null", after: "null" });
    expect(await state.delete(SCOPE, "k")).toEqual({ before: "null", after: undefined });
  }),

  stateCase("gives values back as the text that was stored", async (state) => {
    for (const value of AWKWARD_JSON) {
      expect((await state.set(SCOPE, "k", value)).after).toBe(value);
      expect(await state.get(SCOPE, "k")).toBe(value);
      const listed: string[] = [];
      for await (const entry of state.list(SCOPE, "")) listed.push(entry.value);
      expect(listed).toEqual([value]);
      expect((await state.delete(SCOPE, "k")).before).toBe(value);
    }
  }),

  stateCase("stores a value of the largest size", async (state) => {
    const value = jsonOfSize(LIMITS.valueBytes);
    await state.set(SCOPE, "k", value);
    expect(digest((await state.get(SCOPE, "k")) ?? "")).toBe(digest(value));
  }),

  stateCase("takes keys literally, from the empty one to the longest", async (state) => {
    await Promise.all(NAMES.map((key, index) => state.set(SCOPE, key, `${index}`)));
    expect(await Promise.all(NAMES.map((key) => state.get(SCOPE, key)))).toEqual(NAMES.map((_, index) => `${index}`));
    expect((await keysIn(state, SCOPE)).sort()).toEqual(NAMES.toSorted());
  }),

  stateCase("takes scopes literally, from the empty one to the longest", async (state) => {
    await Promise.all(NAMES.map((scope) => state.set(scope, scope, "1")));
    for (const scope of NAMES) expect(await keysIn(state, scope)).toEqual([scope]);
    expect((await state.listGroups()).sort()).toEqual(NAMES.toSorted());
  }),

  stateCase("never confuses where a scope ends and a key begins", async (state) => {
    for (const [scope, key] of AMBIGUOUS_PAIRS) expect((await state.set(scope, key, "1")).before).toBeUndefined();
  }),

  stateCase("gives each of many concurrent sets the value that it replaced", async (state) => {
    const values = numbered("", 30).map((text) => `"${text}"`);
    const changes = await Promise.all(values.map((value) => state.set(SCOPE, "k", value)));
    const replaced = [...changes.map(({ before }) => before), await state.get(SCOPE, "k")];
    expect(replaced.sort()).toEqual([...values, undefined]);
  }),
];
