import fc from "fast-check";
import { expect, it } from "vitest";
import { ChurnMap } from "./churn-map.ts";

it("holds what a Map would, in the same order, through many turnovers", () => {
  const steps = fc.array(fc.tuple(fc.boolean(), fc.nat(20)), { minLength: 3000, maxLength: 3000 });
  const agrees = (taken) => {
    const [map, model] = [new ChurnMap(), new Map()];
    taken.forEach(([isSet, key], step) => {
      if (isSet) {
        map.set(key, step);
        model.set(key, step);
      } else {
        expect(map.take(key)).toBe(model.get(key));
        model.delete(key);
      }
    });
    expect([map.size, map.keys(), map.values()]).toEqual([model.size, [...model.keys()], [...model.values()]]);
  };
  fc.assert(fc.property(steps, agrees), { seed: 1, numRuns: 5 });
});
