import { expect } from "vitest";
import { needing } from "../../case.ts";
import { job } from "../../queue/jobs.ts";
import { HOUR_MS } from "../../trial.ts";
import {
  commit,
  countIn,
  increment,
  keysIn,
  put,
  read,
  SCOPE,
  type StateCase,
  setAll,
  stateCase,
  storeOf,
  transactionalCase,
  waitingInOutbox,
} from "../steps.ts";

export const restartCases: StateCase[] = needing("durable", [
  stateCase("keeps sets, updates and deletes", async (before, trial) => {
    await setAll(before, ["kept", "deleted"]);
    await before.delete(SCOPE, "deleted");
    await increment(before);
    const state = await trial.reopen(before);
    expect(await keysIn(state, SCOPE)).toEqual(["counter", "kept"]);
    expect(await state.listGroups()).toEqual([SCOPE]);
    expect(countIn((await increment(state)).after)).toBe(2);
  }),

  transactionalCase("keeps versions, lifetimes and the jobs of a commit", async (before, state, trial) => {
    const written = put("k", "1", Date.now() + HOUR_MS);
    await before.commit([commit({ writes: [written], jobs: [job("a")] })]);
    const store = storeOf(await trial.reopen(state));
    expect(await read(store, "k")).toEqual([written.entry]);
    expect((await store.expiring(10)).entries).toMatchObject([{ key: "k" }]);
    expect(await waitingInOutbox(store)).toEqual(["a"]);
  }),
]);
