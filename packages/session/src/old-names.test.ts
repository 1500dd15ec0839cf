import { expect, test } from "vitest";
import { testEngine } from "../../../test-support/test-engine.ts";

test("Motia's names and keys reach the queue, state and cron workers", async () => {
  const t = await testEngine();
  const [messages, changes, ticks] = ["mail", "audit", "tick"].map((id) => t.record(id));
  t.record("wanted", (data) => (data.new_value ?? data) !== "unwanted");
  const motia = { metadata: { name: "Step", flows: [] }, _condition_path: "wanted" };
  t.bind("queue", "mail", { topic: "news", ...motia });
  t.bind("state", "audit", motia);
  t.bind("cron", "tick", { expression: "0 0 * * * *", ...motia });
  for (const data of ["unwanted", "wanted"]) {
    await t.call("enqueue", { topic: "news", data, messageGroupId: "a" });
    await t.call("state::set", { scope: "s", key: "k", data });
  }
  await t.clock.advance("1h");
  expect([messages, changes, ticks.length, t.errors]).toMatchObject([["wanted"], [{ new_value: "wanted" }], 1, []]);
});

test("a worker's own function and trigger type keep those names", async () => {
  const t = await testEngine();
  await expect(t.call("enqueue", { job: 1 })).rejects.toMatchObject({ code: "function_not_found" });
  const configs = [];
  t.record("enqueue", () => "mine");
  t.iii.registerTriggerType(
    { id: "queue", description: "Mine" },
    { registerTrigger: async ({ config }) => void configs.push(config), unregisterTrigger: async () => {} },
  );
  t.bind("queue", "mail", { topic: "news", metadata: 1 });
  expect(await t.call("enqueue", { topic: "news", data: 1 })).toBe("mine");
  await expect.poll(() => configs).toEqual([{ topic: "news", metadata: 1 }]);
});
