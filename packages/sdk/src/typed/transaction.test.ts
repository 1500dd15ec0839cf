import { deferred } from "@iii-ts/protocol";
import { expect, test } from "vitest";
import { fail, testEngine } from "../../../../test-support/test-engine.ts";
import { defineFunction } from "./functions.ts";

const notify = defineFunction("notify");

async function bank() {
  const started = await testEngine();
  const accounts = started.iii.scope("accounts");
  await Promise.all([accounts.set("a", 100), accounts.set("b", 0)]);
  const transfer = (amount, options) =>
    started.iii.transaction(async (tx) => {
      const balance = await tx.get(accounts, "a");
      if (balance < amount) fail("insufficient funds");
      tx.set(accounts, "a", balance - amount);
      tx.update(accounts, "b", [{ type: "increment", path: "", by: amount }]);
      tx.enqueue(notify, amount, { keep_result: true });
      return tx.get(accounts, "a");
    }, options);
  return { ...started, accounts, transfer, balances: () => Promise.all([accounts.get("a"), accounts.get("b")]) };
}

test("rivals are retried until each has seen a true balance", async () => {
  const { transfer, balances, record, settle } = await bank();
  const notices = record("notify");
  const results = await Promise.allSettled(Array.from({ length: 15 }, () => transfer(10)));
  await settle();
  expect(results.flatMap(({ value }) => value?.value ?? []).sort((a, b) => a - b)).toEqual([
    0, 10, 20, 30, 40, 50, 60, 70, 80, 90,
  ]);
  expect([await balances(), notices.length]).toEqual([[0, 100], 10]);
});

test("a transaction gives handles to its jobs", async () => {
  const { iii, transfer } = await bank();
  iii.handle(notify, (amount) => `sent ${amount}`);
  expect(await (await transfer(5)).jobs[0].result()).toBe("sent 5");
});

test("a job's id is known inside the body, and is the first commit's in a replay", async () => {
  const { iii, accounts } = await bank();
  const other = defineFunction("other");
  async function order() {
    const seen = {};
    await iii.transaction(
      async (tx) => {
        if (!(await tx.get(accounts, "job"))) tx.enqueue(other, undefined);
        seen.early = tx.enqueue(notify, 1).id;
        seen.late = tx.enqueue(notify, 2);
        tx.set(accounts, "job", seen.early);
      },
      { idempotency_key: "once" },
    );
    return [seen.early, seen.late.id];
  }
  const ids = await order();
  expect(await Promise.all(ids.map((id) => iii.job(notify, id).get()))).toMatchObject([{ data: 1 }, { data: 2 }]);
  expect([await accounts.get("job"), await order()]).toEqual([ids[0], ids]);
});

test("after the commit, the handle of a duplicate is that of the job that holds its key", async () => {
  const { iii } = await bank();
  const { id } = await iii.enqueue(notify, 1, { dedup_key: "k" });
  const { value } = await iii.transaction((tx) => tx.enqueue(notify, 2, { dedup_key: "k" }));
  expect(value).toMatchObject({ id, duplicate: true });
});

test.each([10, 100])(
  "a replay of %i changes nothing, also when the first commit makes the body throw",
  async (amount) => {
    const { transfer, balances } = await bank();
    const [{ id }] = (await transfer(amount, { idempotency_key: "once" })).jobs;
    const again = await transfer(amount, { idempotency_key: "once" });
    expect(again).toMatchObject({ replayed: true, value: undefined, jobs: [{ id }] });
    expect(await again.jobs[0].get()).toMatchObject({ data: amount });
    expect(await balances()).toEqual([100 - amount, amount]);
  },
);

test("a body that throws commits nothing, and does not use up its idempotency key", async () => {
  const { transfer } = await bank();
  await expect(transfer(500, { idempotency_key: "once" })).rejects.toThrow("insufficient funds");
  expect(await transfer(5, { idempotency_key: "once" })).toMatchObject({ replayed: false, value: 95 });
});

test("a body that throws over reads that no longer fit together runs again", async () => {
  const { iii, accounts, transfer } = await bank();
  let runs = 0;
  const { value } = await iii.transaction(async (tx) => {
    const first = await tx.get(accounts, "a");
    if (++runs === 1) await transfer(10);
    return first + (await tx.get(accounts, "b")) === 100 || fail("money appeared");
  });
  expect([value, runs]).toEqual([true, 2]);
});

test("maxAttempts bounds the retries", async () => {
  const { iii, accounts } = await bank();
  let runs = 0;
  const overtaken = async (tx) => accounts.set("a", (await tx.get(accounts, "a")) + ++runs);
  await expect(iii.transaction(overtaken, { maxAttempts: 3 })).rejects.toMatchObject({ code: "VERSION_CONFLICT" });
  expect(runs).toBe(3);
});

test("shutdown lets a transaction that has begun finish, and takes no new one", async () => {
  const t = await testEngine();
  const { iii } = t.worker({ shutdownTimeoutMs: 600_000 });
  const counts = iii.scope("counts");
  const release = deferred();
  const count = () =>
    iii.transaction(async (tx) => {
      const before = (await tx.get(counts, "a")) ?? 0;
      await release.promise;
      tx.set(counts, "a", before + 1);
    });
  const begun = [count(), count()];
  const stopped = iii.shutdown();
  await expect(count()).rejects.toMatchObject({ code: "SHUT_DOWN", reason: "NOT_APPLIED" });
  await t.settle();
  release.resolve();
  await Promise.all([...begun, stopped]);
  expect(await t.iii.scope("counts").get("a")).toBe(2);
});
