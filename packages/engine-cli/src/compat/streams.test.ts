import "@iii-ts/stream-worker";
import { join } from "node:path";
import { silentLogger } from "@iii-ts/core";
import { termsOf } from "@iii-ts/maintenance";
import { expect, test } from "vitest";
import { recorded } from "../../../../test-support/embedded-engine.ts";
import { deployment, migrate, onFile, stateOn } from "../../test-support/deployments.ts";
import { run } from "../../test-support/in-process.ts";
import { project } from "../../test-support/project.ts";
import { loadConfig } from "../config/load.ts";

/** Opens nothing. Gives the adapter of each state entry, with a star on the one that has the streams. */
async function plan(adapters) {
  const workers = Object.entries(adapters).map(([name, adapter]) => ({ name: `iii-${name}`, config: { adapter } }));
  const cwd = project({ "config.yaml": JSON.stringify({ workers }) });
  const engine = await (await loadConfig({}, { cwd, env: {}, log: silentLogger })).plan();
  const hasStreams = (planned) => "stream" in adapters && termsOf(engine, planned).owns({ scope: "__iii__:streams/s" });
  return engine.plannedBackends.map((planned) => planned.selection.name + (hasStreams(planned) ? "*" : ""));
}

const kv = (config) => ({ name: "kv", config });
const redis = { name: "redis", config: { redis_url: "redis://127.0.0.1:1" } };
const bridge = { name: "bridge", config: { bridge_url: "ws://127.0.0.1:1" } };

test.each([
  [{ stream: null }, ["file*"]],
  [{ state: redis, stream: null, pubsub: "local" }, ["redis*"]],
  [{ state: "file", stream: kv({ store_method: "file_based", file_path: "./data/", channel_size: 9 }) }, ["file*"]],
  [{ state: "file", stream: kv({ file_path: "./data/streams" }) }, ["file", "file*"]],
  [{ state: "memory", stream: { class: "modules::stream::adapters::KvStore" } }, ["memory", "file*"]],
  [{ state: redis, stream: kv({ store_method: "in_memory" }) }, ["redis", "memory*"]],
  [{ state: "file", stream: redis, pubsub: redis }, ["file", "redis*"]],
  [{ state: "file", cron: redis, stream: redis }, ["file", "redis*"]],
  [{ state: "file", pubsub: { class: "modules::pubsub::RedisAdapter", config: redis.config } }, ["file", "redis"]],
  [{ state: bridge, stream: bridge }, ["bridge", "file*"]],
  [{ pubsub: { class: "modules::pubsub::LocalAdapter" } }, []],
])("the adapters %j use the stores %j", async (adapters, stores) => {
  expect(await plan(adapters)).toEqual(stores);
});

test.each([
  [{ pubsub: "kafka" }, /workers\[0\]\.config\.adapter: Expected the adapter local/],
  [{ state: "file", stream: kv({ store_method: "disk" }) }, /workers\[1\]\.config\.adapter.*Expected file_based/],
  [{ stream: { name: "bridge", config: { bridge_url: "x" } } }, /adapter\.config\.bridge_url: Expected the other/],
])("the adapters %j are refused", async (adapters, message) => {
  await expect(plan(adapters)).rejects.toThrow(message);
});

test("items and waiting events go through a migration into shards, and through a backup", async () => {
  const streams = { name: "iii-stream", config: { port: 0 } };
  const listener = { name: "iii-worker-manager", config: { port: 0 } };
  const names = ["a", "b", "c", "d"];
  const address = (stream_name) => ({ stream_name, group_id: "g" });
  const register = (engine) =>
    Promise.all(
      names.map((name) => engine.registerTrigger({ type: "stream", function_id: "seen", config: address(name) })),
    );
  const [source, target] = [
    deployment(stateOn(onFile()), streams),
    deployment(listener, stateOn(onFile(), { shards: 3 }), streams),
  ];
  await source.during(async (engine) => {
    await register(engine);
    for (const name of names) await engine.call("stream::set", { ...address(name), item_id: "i", data: name });
  });
  expect(await migrate(source, target)).toMatchObject({ code: 0 });
  const [backup, restored] = [join(project(), "backup"), deployment(stateOn(onFile(), { shards: 3 }), streams)];
  const backedUp = await target.during(({ addresses }) => run(["backup", backup, "--url", addresses[0]]));
  expect(backedUp).toMatchObject({ code: 0 });
  expect(await run(["restore", backup, "--config", restored.config])).toMatchObject({ code: 0 });
  const engine = await restored.start();
  for (const name of names) expect(await engine.call("stream::list", address(name))).toEqual([name]);
  const frames = recorded(engine, "seen");
  await register(engine);
  await expect.poll(() => frames.map(({ event }) => event.data).sort()).toEqual(names);
});
