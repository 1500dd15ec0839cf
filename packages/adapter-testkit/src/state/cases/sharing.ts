import { expect } from "vitest";
import { needing } from "../../case.ts";
import { job } from "../../queue/jobs.ts";
import { Receiver } from "../../queue/receiver.ts";
import { numbered } from "../../samples.ts";
import {
  create,
  expectAtomicIncrements,
  expectExclusiveChecks,
  keysIn,
  SCOPE,
  type StateCase,
  stateCase,
  storeOf,
  transactionalCase,
} from "../steps.ts";

export const sharingCases: StateCase[] = needing("shared", [
  stateCase("shows a write to another engine at once", async (state, trial) => {
    const other = await trial.open();
    expect(await other.get(SCOPE, "k")).toBeUndefined();
    await state.set(SCOPE, "k", "1");
    expect(await other.get(SCOPE, "k")).toBe("1");
    expect(await other.listGroups()).toEqual([SCOPE]);
    expect((await other.delete(SCOPE, "k")).before).toBe("1");
    expect(await keysIn(state, SCOPE)).toEqual([]);
  }),

  stateCase("loses none of two engines' increments", async (state, trial) => {
    await expectAtomicIncrements([state, await trial.open()]);
  }),

  transactionalCase("lets one of two engines create each key", async (store, _state, trial) => {
    const stores = [store, storeOf(await trial.open())];
    for (const key of numbered("k", 10)) {
      const held = await Promise.all(stores.map((each) => each.commit([create(key)])));
      expect(held.flat().sort()).toEqual([false, true]);
    }
  }),

  transactionalCase("holds a key that is only checked against another engine's write", async (store, _state, trial) => {
    await expectExclusiveChecks(store, storeOf(await trial.open()));
  }),

  transactionalCase("wakes another engine's consumer with the job of a commit", async (store, _state, trial) => {
    const receiver = await Receiver.open(storeOf(await trial.open()).outbox, trial, {});
    for (const id of ["a", "b"]) {
      await store.commit([create(id, { jobs: [job(id)] })]);
      await receiver.next(id);
    }
  }),
]);
