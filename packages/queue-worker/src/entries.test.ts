import "@iii-ts/adapter-memory";
import "@iii-ts/state-worker";
import "./index.ts";
import { EngineBuilder } from "@iii-ts/core";
import { expect, onTestFinished, test } from "vitest";

function builderOf(...entries) {
  return entries.reduce(
    (builder, [name, config]) => builder.addWorker(name, { adapter: "memory", ...config }),
    new EngineBuilder(),
  );
}

async function build(...entries) {
  const engine = await builderOf(...entries).build();
  onTestFinished(() => engine.shutdown());
  return engine;
}

test("two queue entries are split by name, and isolated", async () => {
  const engine = await build(
    ["iii-queue", {}],
    ["iii-queue", { queues: ["mail.*"], topics: ["audit"], queue_configs: { billing: {} } }],
  );
  engine.registerFunction("heard", () => {});
  for (const topic of ["audit", "news"])
    await engine.registerTrigger({ type: "durable:subscriber", function_id: "heard", config: { topic } });
  for (const queue of ["mail.eu", "billing", "other"])
    await engine.call("away", 1, { action: { type: "enqueue", queue } });
  const stored = await Promise.all(engine.backends.map(({ adapter }) => adapter.inspect.inboxes()));
  expect(stored.map((inboxes) => inboxes.map(({ queue, topic }) => queue ?? topic).sort())).toEqual([
    ["default", "news", "other"],
    ["audit", "billing", "mail.eu"],
  ]);
});

test("two state entries are split by scope, and a trigger with no scope sees both", async () => {
  const engine = await build(["iii-state", { scopes: ["cache:*"] }], ["iii-state", {}]);
  const scopes = [];
  engine.registerFunction("seen", ({ scope }) => scopes.push(scope));
  await engine.registerTrigger({ type: "state", function_id: "seen", config: { sync: true } });
  const writes = ["cache:users", "users"].map((scope) => ({ type: "set", scope, key: "k", value: 1 }));
  for (const write of writes) await engine.call("state::transaction", { writes: [write] });
  const stored = await Promise.all(
    engine.backends.map(({ adapter }) => Promise.all(writes.map(({ scope }) => adapter.get(scope, "k")))),
  );
  expect(stored).toEqual([
    ["1", undefined],
    [undefined, "1"],
  ]);
  expect([scopes, await engine.call("state::list_groups")]).toEqual([
    ["cache:users", "users"],
    { groups: ["cache:users", "users"] },
  ]);
  await expect(engine.call("state::transaction", { writes })).rejects.toThrow(/one iii-state entry/);
});

test.each([
  [
    [
      ["iii-queue", {}],
      ["iii-queue", {}],
    ],
    /workers\.1\.config: Two entries/,
  ],
  [
    [
      ["iii-queue", { queues: ["a*"] }],
      ["iii-queue", { topics: [], queue_configs: { ab: {} } }],
    ],
    /queue_configs\.ab: "ab" overlaps "a\*"/,
  ],
  [
    [
      ["iii-state", { scopes: ["ab"] }],
      ["iii-state", { scopes: ["a*"] }],
    ],
    /scopes\.0: "a\*" overlaps "ab"/,
  ],
  [
    [["iii-queue", { queue_configs: { q: { retries: 1 } } }]],
    /q\.retries: Unknown key\. Allowed keys: type, concurrency, max_retries/,
  ],
  [[["iii-queue", { queue_configs: { q: { type: "fifo" } } }]], /needs message_group_field/],
  [[["iii-queue", { queue_configs: { q: { concurrency: 0 } } }]], /concurrency: Expected a whole number from 1/],
  [[["iii-state", { offline_retention: "soon" }]], /such as 90s/],
  [[["iii-state", { adapter: { name: "memory", config: { size: 1 } } }]], /adapter\.config\.size/],
  [[["iii-state", { adapter: "nope" }]], /adapter\.name: No state adapter is registered as "nope"/],
  [[["iii-http", {}]], /workers\.0\.name: No worker/],
])("%j is a config error", async (entries, message) => {
  await expect(builderOf(...entries).check()).rejects.toThrow(message);
});

test("empty blocks and quoted numbers are valid, and a worker can be registered under another name", async () => {
  const { queueWorker } = await import("./index.ts");
  const config = {
    adapter: { name: "memory", config: null },
    topics: null,
    queue_configs: { a: null, b: { concurrency: "3" } },
  };
  const engine = await new EngineBuilder()
    .registerWorker("my::Queues", queueWorker)
    .addWorker("my::Queues", config)
    .build();
  onTestFinished(() => engine.shutdown());
  expect((await engine.call("engine::queue::list_topics")).map(({ subscriber_count }) => subscriber_count)).toEqual([
    10, 3, 10,
  ]);
});
