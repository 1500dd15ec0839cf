import { LIMITS } from "@iii-ts/core/protocol";
import { expect } from "vitest";
import { job, jobs, MAIL, QUEUE } from "../../queue/jobs.ts";
import { Receiver } from "../../queue/receiver.ts";
import { numbered } from "../../samples.ts";
import {
  at,
  commit,
  create,
  expectExclusiveChecks,
  keysIn,
  put,
  read,
  SCOPE,
  type StateCase,
  transactionalCase,
  waitingInOutbox,
  write,
} from "../steps.ts";

export const commitCases: StateCase[] = [
  transactionalCase("applies a commit only while its checks hold", async (store) => {
    const first = put("k", "1");
    const replacing = (version: string | null) =>
      commit({ checks: [{ ...at("k"), version }], writes: [put("k", "2")] });
    expect(await store.commit([replacing(first.entry.version)])).toEqual([false]);
    expect(await store.commit([create("k", { writes: [first] })])).toEqual([true]);
    expect(await store.commit([replacing(null), replacing("other")])).toEqual([false, false]);
    expect(await read(store, "k")).toEqual([first.entry]);
    expect(await store.commit([replacing(first.entry.version)])).toEqual([true]);
    expect(await read(store, "k")).toMatchObject([{ value: "2" }]);
  }),

  transactionalCase("compares versions as text", async (store) => {
    await write(store, { ...at("k"), entry: { value: "1", version: "007" } });
    const checks = ["7", "007"].map((version) => commit({ checks: [{ ...at("k"), version }] }));
    expect(await store.commit(checks)).toEqual([false, true]);
  }),

  transactionalCase("applies no write and no job of a commit whose last check fails", async (store, state) => {
    await write(store, put("taken", "1"));
    const checks = [
      { ...at("free"), version: null },
      { ...at("taken"), version: null },
    ];
    const writes = [put("free", "1"), at("taken"), { ...put("k", "1"), scope: "other" }];
    expect(await store.commit([{ checks, writes, jobs: [job("a")] }])).toEqual([false]);
    expect(await keysIn(state, SCOPE)).toEqual(["taken"]);
    expect(await state.listGroups()).toEqual([SCOPE]);
    expect(await waitingInOutbox(store)).toEqual([]);
  }),

  transactionalCase("applies a batch in order, each commit on its own merits", async (store) => {
    const first = put("k", "1");
    const held = await store.commit([
      create("k", { writes: [first], jobs: [job("a")] }),
      create("k", { jobs: [job("b")] }),
      commit({ checks: [{ ...at("k"), version: first.entry.version }], writes: [at("k")] }),
      create("k", { writes: [put("k", "3")], jobs: [job("c")] }),
      commit({}),
    ]);
    expect(held).toEqual([true, false, true, true, true]);
    expect(await read(store, "k")).toMatchObject([{ value: "3" }]);
    expect(await waitingInOutbox(store)).toEqual(["a", "c"]);
    expect(await store.commit([])).toEqual([]);
  }),

  transactionalCase("lets one of many concurrent commits create a key", async (store) => {
    const held = await Promise.all(Array.from({ length: 20 }, () => store.commit([create("k")])));
    expect(held.flat().filter(Boolean)).toHaveLength(1);
  }),

  transactionalCase("holds a key that is only checked against a concurrent write", (store) =>
    expectExclusiveChecks(store, store),
  ),

  transactionalCase("takes a commit of the largest size", async (store, state) => {
    const keys = numbered("k", LIMITS.transactionItems);
    const checks = keys.map((key) => ({ ...at(key), version: null }));
    expect(await store.commit([{ checks, writes: keys.map((key) => put(key, "1")), jobs: jobs(keys) }])).toEqual([
      true,
    ]);
    expect(await keysIn(state, SCOPE)).toEqual(keys);
    expect(await read(store, ...keys)).toHaveLength(keys.length);
    expect(await store.outbox.inspect.stats(QUEUE)).toMatchObject({ waiting: keys.length });
  }),

  transactionalCase(
    "shows the same data through the plain methods, and versions their writes",
    async (store, state) => {
      const first = put("k", "1");
      await write(store, first);
      expect(await state.set(SCOPE, "k", "2")).toEqual({ before: "1", after: "2" });
      const [entry] = await read(store, "k");
      expect(entry?.value).toBe("2");
      expect(entry?.version).not.toBe(first.entry.version);
      await write(store, at("k"), at("missing"));
      expect(await state.get(SCOPE, "k")).toBeUndefined();
      expect(await state.listGroups()).toEqual([]);
    },
  ),

  transactionalCase(
    "wakes the outbox's consumer with jobs in order, after their writes",
    async (store, _state, trial) => {
      const receiver = await Receiver.open(store.outbox, trial, { inbox: MAIL });
      const fields = { to: MAIL, group: "g", body: "[]", headers: "{}" };
      const committed = store.commit([
        create("k", { jobs: jobs(["c", "a"], fields) }),
        commit({ jobs: jobs(["b"], fields) }),
      ]);
      const first = await receiver.next("c");
      expect(await read(store, "k")).toMatchObject([{ value: "1" }]);
      expect(first).toMatchObject({ group: "g", body: "[]", headers: "{}", attempts: 0 });
      first.answer({ type: "done" });
      await receiver.finish(["a", "b"]);
      expect(await committed).toEqual([true, true]);
    },
  ),
];
