import { z } from "@iii-ts/core";
import { describe, expect, test } from "vitest";
import { testEngine } from "../../../../test-support/test-engine.ts";
import { UpdateError } from "./ops.ts";

const account = z.object({
  balance: z.number().min(0),
  opened: z
    .string()
    .transform((text) => new Date(text))
    .optional(),
});
const add = (by) => [{ type: "increment", path: "balance", by }];

test("a scope reads, writes, updates and iterates", async () => {
  const { iii } = await testEngine();
  const accounts = iii.scope("accounts");
  await Promise.all(
    Array.from({ length: 1100 }, (_, n) => accounts.set(`k${String(n).padStart(4, "0")}`, { balance: n })),
  );
  expect([await accounts.get("k0001"), await accounts.get("none"), await accounts.getEntry("none")]).toEqual([
    { balance: 1 },
    undefined,
    undefined,
  ]);
  const { version } = await accounts.getEntry("k0001");
  expect(await accounts.update("k0001", add(5), { if_version: version })).toEqual({ balance: 6 });
  expect([await accounts.delete("k0000"), await accounts.delete("k0000")]).toEqual([true, false]);
  const keys = [];
  for await (const { key } of accounts) keys.push(key);
  expect([keys.length, keys[0], keys.at(-1)]).toEqual([1099, "k0001", "k1099"]);
});

test.each([undefined, z.any()])("an update with a failing op throws (schema: %#)", async (schema) => {
  const { iii } = await testEngine();
  const accounts = iii.scope("accounts", schema);
  await accounts.set("a", { balance: "none" });
  const error = await accounts.update("a", add(1)).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UpdateError);
  expect(error).toMatchObject({ code: "UPDATE_FAILED", errors: [{ op_index: 0, code: "increment.not_number" }] });
});

test("a schema keeps invalid values out, and readers get its output", async () => {
  const { iii, set, call, settle } = await testEngine();
  const accounts = iii.scope("accounts", account);
  const seen = [];
  accounts.onChange("audit", ({ new_value }, { job }) => seen.push([new_value.opened, job.attempt]), { key: "a" });
  await accounts.set("a", { balance: 1, opened: "2030-01-01" });
  await expect(accounts.set("a", { balance: -1 })).rejects.toThrow(
    /VALIDATION_FAILED: The value of "a" in "accounts".*balance/,
  );
  await expect(accounts.update("a", add(-2))).rejects.toThrow(/VALIDATION_FAILED/);
  await expect(accounts.update("a", add(1), { if_version: null })).rejects.toThrow(/VERSION_CONFLICT/);
  expect(await accounts.get("a")).toEqual({ balance: 1, opened: new Date("2030-01-01") });
  await set("accounts", "a", "written by another program");
  await settle();
  expect(seen).toEqual([[new Date("2030-01-01"), 1]]);
  expect(await call("engine::queue::dlq_messages", { topic: "state:audit" })).toMatchObject([
    { retries: 1, error: expect.stringMatching(/not valid/) },
  ]);
});

describe("watch", () => {
  test("joins its snapshot to every later change, while writers are busy", async () => {
    const { iii, worker, settle } = await testEngine();
    const writer = worker().iii.scope("counters");
    const keys = Array.from({ length: 1200 }, (_, n) => `k${n}`);
    await Promise.all(keys.map((key) => writer.set(key, 0)));
    const busyKeys = ["k0", "k500", "k999"];
    const writing = Promise.all(
      busyKeys.map(async (key) => {
        for (let n = 1; n <= 60; n++) await writer.set(key, n);
      }),
    );
    let copy;
    const steps = [];
    const { values } = await iii.scope("counters").watch({
      onSnapshot: (snapshot) => (copy = new Map(snapshot)),
      onChange: ({ key, value, previous }) =>
        steps.push([value - previous, copy.get(key) === previous && copy.set(key, value).size]),
    });
    await writing;
    await settle();
    expect(new Set(steps.map(String))).toEqual(new Set(["1,1200"]));
    expect([copy, busyKeys.map((key) => values.get(key))]).toEqual([values, [60, 60, 60]]);
  });

  test("reports what changed while it was disconnected, then follows again until it is stopped", async () => {
    const { engine, worker, set, call, settle } = await testEngine();
    await Promise.all(["changed", "deleted", "same"].map((key) => set("flags", key, 1)));
    const changes = [];
    const watching = worker({ workerName: "cache" }).iii.scope("flags");
    const watch = await watching.watch({ onChange: (change) => changes.push(change) });
    const { peer } = [...engine.sessions.values()].find((session) => session.peer.profile.name === "cache");
    const trigger = engine.triggers.all().find(({ owner }) => owner === peer);
    engine.triggers.remove(trigger.id, peer, "disconnected");
    await Promise.all([
      set("flags", "changed", 2),
      call("state::delete", { scope: "flags", key: "deleted" }),
      set("flags", "new", 1),
    ]);
    peer.disconnect();
    await expect
      .poll(() => changes)
      .toEqual([
        { key: "deleted", value: undefined, previous: 1 },
        { key: "changed", value: 2, previous: 1 },
        { key: "new", value: 1, previous: undefined },
      ]);
    await set("flags", "same", 2);
    await settle();
    watch.stop();
    await settle();
    await set("flags", "same", 3);
    await settle();
    expect([Object.fromEntries(watch.values), engine.triggers.all()]).toEqual([{ changed: 2, new: 1, same: 2 }, []]);
  });

  test("passes an invalid value or a throwing listener to onError, and goes on", async () => {
    const { iii, set, settle, errors } = await testEngine();
    const { values } = await iii
      .scope("accounts", account)
      .watch({ onChange: () => Promise.reject(new Error("listener")) });
    await set("accounts", "a", "invalid");
    await set("accounts", "a", { balance: 1 });
    await settle();
    expect([values.get("a"), errors.map(({ message }) => message)]).toEqual([
      { balance: 1 },
      [expect.stringMatching(/not valid/), expect.stringMatching(/listener/)],
    ]);
  });
});

test.each([
  [z.date(), new Date(0)],
  [z.bigint(), 5n],
  [z.set(z.string()), new Set(["a"])],
])("a value that could not be read back is not stored (%#)", async (schema, value) => {
  const { iii } = await testEngine();
  const scope = iii.scope("things", z.object({ value: schema }));
  await expect(scope.set("a", { value })).rejects.toThrow(/VALIDATION_FAILED.*through JSON/);
  expect(await scope.get("a")).toBeUndefined();
});

test("a schema that restores a Date takes one", async () => {
  const { iii } = await testEngine();
  const times = iii.scope("times", z.coerce.date());
  await times.set("a", new Date(0));
  expect(await times.get("a")).toEqual(new Date(0));
});
