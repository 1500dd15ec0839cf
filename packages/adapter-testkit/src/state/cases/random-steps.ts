import { applyUpdateOps, compareKeys, type JsonText, type StateAdapter, type UpdateOp } from "@iii-ts/core";
import fc from "fast-check";
import { expect } from "vitest";
import { STRICT, type StateCase, stateCase } from "../steps.ts";

const SEEDS = [1, 2];
const STEPS_PER_SEED = 200;
const SCOPES = ["", "s", "s:t"];

const anyStep = fc.noBias(
  fc.record({
    action: fc.constantFrom("set", "update", "update", "delete", "delete", "get", "list"),
    scope: fc.constantFrom(...SCOPES),
    key: fc.constantFrom("", "a", "a%", "\uff5e", "😀"),
    value: fc.constantFrom("null", "[]", "{}", '"text"', '{"n":9007199254740993}'),
    ops: fc.subarray<UpdateOp>([
      { type: "increment", path: "n", by: 1 },
      { type: "append", path: "list", value: [] },
      { type: "remove", path: "n" },
    ]),
  }),
);

type Step = typeof anyStep extends fc.Arbitrary<infer Value> ? Value : never;

/** Takes one step on the adapter, and on the map that models its scope. */
async function compare(
  state: StateAdapter,
  model: Map<string, JsonText>,
  { action, scope, key, value, ops }: Step,
): Promise<void> {
  const before = model.get(key);
  let after = before;
  if (action === "get") {
    expect(await state.get(scope, key)).toBe(before);
  } else if (action === "list") {
    const listed: [string, JsonText][] = [];
    for await (const entry of state.list(scope, key)) listed.push([entry.key, entry.value]);
    expect(listed).toEqual([...model].filter(([each]) => each.startsWith(key)).sort(([a], [b]) => compareKeys(a, b)));
  } else if (action === "update") {
    const result = applyUpdateOps(before, ops, STRICT);
    expect(await state.update(scope, key, ops, STRICT)).toEqual(result);
    after = result.after;
  } else {
    after = action === "set" ? value : undefined;
    expect(await (action === "set" ? state.set(scope, key, value) : state.delete(scope, key))).toEqual({
      before,
      after,
    });
  }
  if (after === undefined) model.delete(key);
  else model.set(key, after);
}

export const randomStepCases: StateCase[] = SEEDS.map((seed) =>
  stateCase(`agrees with a plain map through random steps, seed ${seed}`, async (state) => {
    const models = new Map(SCOPES.map((scope) => [scope, new Map<string, JsonText>()]));
    for (const step of fc.sample(anyStep, { seed, numRuns: STEPS_PER_SEED })) {
      await compare(state, models.get(step.scope) as Map<string, JsonText>, step);
      expect((await state.listGroups()).sort(), `the scopes after ${JSON.stringify(step)}`).toEqual(
        SCOPES.filter((scope) => models.get(scope)?.size),
      );
    }
  }),
);
