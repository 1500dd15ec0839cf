import { applyUpdateOps, type JsonText, type UpdateOp } from "@iii-ts/core";
import { expect } from "vitest";
import { expectAtomicIncrements, SCOPE, STRICT, type StateCase, stateCase } from "../steps.ts";

const HALF_FAILING: UpdateOp[] = [
  { type: "set", path: "a", value: 1 },
  { type: "increment", path: "text", by: 1 },
];

const UPDATES: [before: JsonText | undefined, ops: UpdateOp[]][] = [
  [undefined, []],
  ["null", []],
  [undefined, [{ type: "increment", path: "n", by: 2 }]],
  ['{"n":9007199254740992}', [{ type: "increment", path: "n", by: 1 }]],
  ['{"n":0}', [{ type: "decrement", path: "n", by: 9223372036854775807n }]],
  ['{"list":[],"map":{},"big":18446744073709551615}', [{ type: "set", path: "more", value: [] }]],
  ['{"__proto__":{"a":1},"gone":1}', [{ type: "remove", path: "gone" }]],
  ['{"a":{"b":1}}', [{ type: "merge", path: ["a"], value: { c: null } }]],
  ['{"list":[1]}', [{ type: "append", path: "list", value: {} }]],
  ['{"a":1}', [{ type: "set", path: "", value: null }]],
];

export const updateCases: StateCase[] = [
  stateCase("stores what applyUpdateOps computes", async (state) => {
    for (const [index, [before, ops]] of UPDATES.entries()) {
      const key = `k${index}`;
      if (before !== undefined) await state.set(SCOPE, key, before);
      const expected = applyUpdateOps(before, ops, STRICT);
      expect(await state.update(SCOPE, key, ops, STRICT)).toEqual(expected);
      expect(await state.get(SCOPE, key)).toBe(expected.after);
    }
  }),

  stateCase("stores nothing when one op fails", async (state) => {
    const before = '{"text":"x"}';
    await state.set(SCOPE, "k", before);
    const result = await state.update(SCOPE, "k", HALF_FAILING, STRICT);
    expect(result).toMatchObject({ before, after: before, errors: [{ op_index: 1 }] });
    expect(await state.get(SCOPE, "k")).toBe(before);
  }),

  stateCase("creates neither key nor scope when an op fails", async (state) => {
    const { before, after, errors } = await state.update(SCOPE, "k", [{ type: "merge", value: 5 }], STRICT);
    expect([before, after, errors.length]).toEqual([undefined, undefined, 1]);
    expect(await state.get(SCOPE, "k")).toBeUndefined();
    expect(await state.listGroups()).toEqual([]);
  }),

  stateCase("stores what the other ops made with skipFailed", async (state) => {
    await state.set(SCOPE, "k", '{"text":"x"}');
    const result = await state.update(SCOPE, "k", HALF_FAILING, { ...STRICT, skipFailed: true });
    expect(result).toMatchObject({ after: '{"text":"x","a":1}', errors: [{ op_index: 1 }] });
    expect(await state.get(SCOPE, "k")).toBe(result.after);
  }),

  stateCase("refuses a result over maxValueBytes, and leaves the key usable", async (state) => {
    await state.set(SCOPE, "k", "{}");
    const ops: UpdateOp[] = [{ type: "set", path: "text", value: "x".repeat(100) }];
    await expect(state.update(SCOPE, "k", ops, { ...STRICT, maxValueBytes: 50 })).rejects.toMatchObject({
      code: "VALUE_TOO_LARGE",
    });
    expect((await state.update(SCOPE, "k", ops, STRICT)).before).toBe("{}");
  }),

  stateCase("loses none of many concurrent increments", (state) => expectAtomicIncrements([state])),
];
