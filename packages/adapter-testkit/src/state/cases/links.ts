import { expect } from "vitest";
import { needing } from "../../case.ts";
import { callWhileStalled, expectTruthful, writeLosingEachReply } from "../../fates.ts";
import { stalledStartCase } from "../../stalled-start.ts";
import { create, keysIn, read, SCOPE, STRICT, type StateCase, stateCase, transactionalCase } from "../steps.ts";

const ADD_ONE = [{ type: "increment", path: "n", by: 1 }] as const;

export const linkCases: StateCase[] = needing("address", [
  stateCase("ends every call on a stalled link, and tells the truth of its writes", async (state, trial) => {
    await state.set(SCOPE, "old", "1");
    const store = state.transactional;
    const { set, update, commit } = await callWhileStalled(trial, state, {
      set: () => state.set(SCOPE, "set", "1"),
      update: () => state.update(SCOPE, "update", ADD_ONE, STRICT),
      commit: () => store?.commit([create("commit")]) ?? state.set(SCOPE, "commit", "1"),
      delete: () => state.delete(SCOPE, "old"),
      get: () => state.get(SCOPE, "other"),
      list: () => keysIn(state, SCOPE),
      listGroups: () => state.listGroups(),
      read: () => store && read(store, "other"),
      expiring: () => store?.expiring(1),
    });
    expect([set, update, commit], "the fates of writes on a stalled link").not.toContain("acknowledged");
    await trial.eventually(() => state.set(SCOPE, "later", "1"));
    expectTruthful({ set, update, commit }, await trial.eventually(() => keysIn(state, SCOPE)));
  }),

  stateCase("leaves a half-open connection for a new one", async (state, trial) => {
    await state.set(SCOPE, "k", "1");
    trial.proxyOf(state).freeze();
    await trial.eventually(() => trial.inTime("On a half-open link, set", state.set(SCOPE, "k", "2")));
    expect(await trial.eventually(() => state.get(SCOPE, "k"))).toBe("2");
  }),

  stateCase("applies an update at most once, and tells the truth, whichever reply is lost", async (state, trial) => {
    const fates = await writeLosingEachReply(trial, state, (key) => state.update(SCOPE, key, ADD_ONE, STRICT));
    const keys = await trial.eventually(() => keysIn(state, SCOPE, "w"));
    expectTruthful(fates, keys);
    for (const key of keys) expect(await state.get(SCOPE, key), key).toBe('{"n":1}');
  }),

  transactionalCase("tells the truth of a commit, whichever reply is lost", async (store, state, trial) => {
    const fates = await writeLosingEachReply(trial, state, async (key) => {
      expect(await store.commit([create(key)]), "a commit that only its own first sending can fail").toEqual([true]);
    });
    expectTruthful(fates, await trial.eventually(() => keysIn(state, SCOPE)));
  }),

  stalledStartCase(),
]);
