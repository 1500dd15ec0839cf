import { expect } from "vitest";
import { needing } from "../../case.ts";
import { expectTruthful, writeThroughOutage } from "../../fates.ts";
import { job } from "../../queue/jobs.ts";
import {
  countIn,
  create,
  increment,
  keysIn,
  SCOPE,
  type StateCase,
  stateCase,
  transactionalCase,
  waitingInOutbox,
} from "../steps.ts";

export const outageCases: StateCase[] = needing("disconnect", [
  stateCase("applies each acknowledged increment once, and recovers unaided", async (state, trial) => {
    const fates = Object.values(await writeThroughOutage(trial, () => increment(state)));
    const count = countIn(await trial.eventually(() => state.get(SCOPE, "counter")));
    expect(count).toBeGreaterThanOrEqual(fates.filter((fate) => fate === "acknowledged").length);
    expect(count).toBeLessThanOrEqual(fates.filter((fate) => fate !== "NOT_APPLIED").length);
    await trial.eventually(() => state.set(SCOPE, "k", "1"));
  }),

  transactionalCase(
    "applies each commit whole and at most once, and tells the truth of it",
    async (store, state, trial) => {
      const refused: string[] = [];
      const fates = await writeThroughOutage(trial, async (key) => {
        const [held] = await store.commit([create(key, { jobs: [job(key)] })]);
        if (!held) refused.push(key);
      });
      expect(refused, "commits that were refused because of their own first sending").toEqual([]);
      await trial.eventually(async () => {
        const keys = await keysIn(state, SCOPE);
        expect(await waitingInOutbox(store)).toEqual(keys);
        expectTruthful(fates, keys);
      });
    },
  ),
]);
