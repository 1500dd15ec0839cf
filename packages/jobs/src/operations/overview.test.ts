import { notApplied } from "@iii-ts/core";
import { expect, test } from "vitest";
import { fail, testEngine } from "../../../../test-support/test-engine.ts";

async function started() {
  const t = await testEngine();
  const find = async (wanted) => (await t.call("engine::queue::overview")).inboxes.find(({ name }) => name === wanted);
  return { ...t, find };
}

test("a stuck queue names the function that it waits for, and a served one counts its attempts", async () => {
  const { enqueue, record, clock, find, call } = await started();
  await Promise.all([enqueue("q", "run", "good"), enqueue("q", "run", "bad")]);
  expect(await find("q")).toMatchObject({ kind: "queue", waiting: 2, served: false, missing_function: "run" });
  record("run", (payload) => payload === "bad" && fail());
  await clock.advance("1m");
  expect(await find("q")).toMatchObject({ waiting: 0, dead: 1, attempts: { done: 1, retry: 2, dead: 1 } });
  expect(await call("iii::queue::discard", { queue: "q" })).toEqual({ queue: "q", discarded: 1 });
});

test("a binding shows its filter while its worker is away, and can be removed only then", async () => {
  const { worker, set, call, crash, settle, find } = await started();
  const holder = worker();
  holder.record("audit");
  holder.bind("state", "audit", { scope: "users", condition_function_id: "check" });
  holder.bind("cron", "audit", { expression: "0 9 * * *" });
  await settle();
  expect(await find("cron:audit")).toMatchObject({
    kind: "cron",
    served: true,
    filter: { expression: "0 9 * * *", timezone: "UTC" },
  });
  const { binding_id, missing_function } = await find("state:audit");
  expect(missing_function).toBe("check");
  const remove = () => call("iii::queue::remove_binding", { binding_id });
  await expect(remove()).rejects.toMatchObject({ code: "BINDING_HELD" });
  crash(holder.iii);
  await set("users", "ada", 1);
  expect(await find("state:audit")).toMatchObject({
    kind: "state",
    served: false,
    waiting: 1,
    filter: { scope: "users" },
  });
  expect([await remove(), await remove()]).toEqual([{ removed: true }, { removed: false }]);
  await set("users", "ada", 2);
  expect(await find("state:audit")).toBeUndefined();
});

test("the engine is not ready while a backend fails", async () => {
  const { engine, call } = await started();
  expect(await call("engine::status")).toMatchObject({
    ready: true,
    backends: [
      { kind: "state", survives: "nothing" },
      { kind: "queue", lacks: [] },
    ],
  });
  engine.backends[0].adapter.get = () => Promise.reject(notApplied("down"));
  expect(await call("engine::status")).toMatchObject({
    ready: false,
    backends: [{ reachable: false, error: "down" }, { reachable: true }],
  });
});
