import "@iii-ts/adapter-redis";
import { deploymentOf } from "@iii-ts/deployment";
import { expect, onTestFinished, test, vi } from "vitest";
import { redisAdapter, sharedRedis } from "../../../test-support/fleet.ts";
import { SOON, streamEngine } from "../test-support/streams.ts";

const redis = sharedRedis();

async function engines(count, stream = {}) {
  const state = { adapter: redisAdapter(redis), shards: 2 };
  const started = [];
  while (started.length < count) started.push(await streamEngine({ state, stream }));
  for (const { engine } of started) await expect.poll(() => deploymentOf(engine).others.length, SOON).toBe(count - 1);
  return started;
}

test("a client gets every change in order, whichever engine made it", async () => {
  const all = await engines(3);
  const client = await all[0].browser();
  await client.join();
  const ops = [{ type: "increment", path: "", by: 1 }];
  await Promise.all(
    all.map(async ({ call }) => {
      for (let count = 0; count < 30; count++) await call("update", { item_id: "a", ops });
    }),
  );
  await client.eventAt(90);
  expect(client.events().map(({ data }) => data)).toEqual([[], ...Array.from({ length: 90 }, (_, n) => n + 1)]);
});

test("a change that its engine never announced brings a new sync", async () => {
  const [here, there] = await engines(2);
  const client = await here.browser();
  await client.join();
  vi.spyOn(deploymentOf(there.engine).broadcasts, "post").mockImplementationOnce(() => {});
  await there.set("a", 1);
  expect(await client.eventAt(1)).toEqual({ type: "sync", data: [1] });
  await there.set("a", 2);
  expect(await client.eventAt(2)).toEqual({ type: "update", data: 2 });
});

test("the auth function and a join handler on another engine decide, and refuse when they are offline", async () => {
  const [here, there] = await engines(2, { auth_function: "auth" });
  await there.worker((iii) => iii.registerFunction("auth", () => ({ context: "g" })));
  const guard = await there.worker((iii) => iii.stream("s").onJoin("join", (join) => join.group_id === join.context));
  const client = await here.browser();
  expect([(await client.join("h")).type, (await client.join()).type]).toEqual(["unauthorized", "sync"]);
  await guard.shutdown();
  expect([await client.join("g", "a"), await client.closed]).toEqual([{ type: "unauthorized" }, 1013]);
});

test("a full store refuses new items, and lets items be deleted", async () => {
  const [{ set, call }] = await engines(1);
  await set("a", 1);
  await redis.cli("config", "set", "maxmemory", 1);
  onTestFinished(() => redis.cli("config", "set", "maxmemory", 0));
  await expect(set("b", 2)).rejects.toThrow("maxmemory");
  expect(await call("delete", { item_id: "a" })).toEqual({ old_value: 1 });
});
