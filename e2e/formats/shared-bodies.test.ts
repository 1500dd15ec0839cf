import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { BIN } from "../../test-support/engine-process.mjs";
import { hasRedis } from "../../test-support/redis.ts";
import { hasReleased, releasedBin } from "../../test-support/released.ts";
import { startProxy } from "../../test-support/tcp-proxy.ts";
import { connect } from "../support/clients.ts";
import { engineForTest } from "../support/processes.ts";
import { fail, range } from "../support/steps.ts";
import { configOn, DEPLOYMENTS, startBackends } from "./fixtures.ts";

const SIZE = 2 ** 20;
/** Each of the two logs is up to 1 MiB longer than its content. */
const LOG_PADDING = 2 * 2 ** 20;
const LARGE = "é".padEnd(SIZE, "x");
const IDS = range(6).map((n) => `copy::${n}`);
const isWhole = (payload) => (payload.new_value ?? payload) === LARGE;

const WAYS = {
  "state triggers": { type: "state", config: { scope: "s" }, send: ({ set }) => set("s", "k", LARGE), stored: 2 },
  subscribers: {
    type: "durable:subscriber",
    config: { topic: "t" },
    send: ({ publish }) => publish("t", LARGE),
    stored: 1,
  },
};

async function backendsForTest(name) {
  const backends = await startBackends(name);
  onTestFinished(backends.stop);
  return { ...backends, config: configOn(backends.state) };
}

/** Binds every function without registering it, so that its copy waits. */
async function sendToAll(engine, { type, config, send }) {
  const client = connect(engine);
  for (const id of IDS) client.bind(type, id, config);
  await send(client);
  return client;
}

async function expectEachGetsIt(client, ids = IDS) {
  const runs = ids.map((id) => client.record(id));
  const verdicts = () => runs.map((payloads) => payloads.map(isWhole));
  await expect.poll(verdicts).toEqual(ids.map(() => [true]));
  const pending = async () => (await client.call("engine::queue::overview", {})).inboxes.filter((each) => each.running);
  await expect.poll(pending).toEqual([]);
}

/** Ends the copies in each way that a job can go, and reads them in each way on the way. */
async function endEveryCopy(client) {
  const { call, record } = client;
  const inboxOf = async (id) => {
    const { inboxes } = await call("engine::queue::overview", {});
    const { name, binding_id } = inboxes.find(({ function_id }) => function_id === id);
    return { queue: name, binding_id };
  };
  const [purged, cancelled, discarded, ...delivered] = IDS;
  expect(await call("iii::queue::purge", await inboxOf(purged))).toMatchObject({ purged: 1 });

  const { queue, binding_id } = await inboxOf(cancelled);
  const { jobs } = await call("iii::queue::list_jobs", { queue, status: "waiting" });
  const { message_id, data } = jobs.find((job) => job.message_id.endsWith(binding_id));
  expect(isWhole(data)).toBe(true);
  expect(await call("iii::queue::cancel_job", { queue, message_id })).toEqual({ cancelled: true });

  record(discarded, () => fail("NO_RETRY: no"));
  const dead = await inboxOf(discarded);
  await expect
    .poll(async () => (await client.deadLetters(dead.queue)).map(({ payload }) => isWhole(payload)))
    .toEqual([true]);
  await call("iii::queue::discard", dead);
  await expectEachGetsIt(client, delivered);
}

async function bodiesIn(redis) {
  let bytes = 0;
  for (const key of (await redis.cli("keys", "*")).split("\n"))
    bytes += Number(await redis.cli("memory", "usage", key, "samples", 0));
  // The allocator rounds each up by a quarter.
  return Math.round(bytes / SIZE / 1.25);
}

function bytesOfFiles({ folder }) {
  const data = join(folder, "data");
  const files = readdirSync(data).filter((name) => name.includes(".sqlite"));
  return files.reduce((sum, name) => sum + statSync(join(data, name)).size, 0);
}

describe.each(Object.entries(WAYS))("a large body for many %s", (_name, way) => {
  // State has the same layout on a cluster.
  for (const name of way.type === "state" ? ["redis"] : ["redis", "redis-cluster"]) {
    test.runIf(DEPLOYMENTS[name])(`is sent to ${name} once, stored once, and freed with its last job`, async () => {
      const { redis, config } = await backendsForTest(name);
      const client = await sendToAll(await engineForTest({ config }), way);
      const received = Number(/total_net_input_bytes:(\d+)/.exec(await redis.cli("info", "stats"))[1]);
      // The first call of a script is sent twice, once to learn that Redis lacks it.
      expect(received).toBeLessThan((way.stored + 2) * SIZE);
      expect(await bodiesIn(redis)).toBe(way.stored);
      await endEveryCopy(client);
      expect(await bodiesIn(redis)).toBe(way.stored - 1);
    });
  }

  test.runIf(hasReleased)("is stored once in a file, which the released engine refuses until it has run", async () => {
    const engine = await engineForTest({ config: configOn("file") });
    const client = await sendToAll(engine, way);
    expect(bytesOfFiles(engine)).toBeLessThan((way.stored + 2) * SIZE + LOG_PADDING);
    engine.bin = await releasedBin();
    await expect(engine.restart()).rejects.toThrow(/has format 2/);
    engine.bin = BIN;
    await engine.start();
    await endEveryCopy(client);
    engine.bin = await releasedBin();
    await engine.restart();
  });
});

describe.runIf(hasRedis && hasReleased)("on Redis, a released engine", () => {
  test("holds back a queue with limits by key until it has gone, and loses none of its jobs", async () => {
    const { state, config } = await backendsForTest("redis");
    const old = await engineForTest({ config, bin: await releasedBin() });
    const current = await engineForTest({
      config: configOn(state, state, { q: { per_key: { field: "t", concurrency: 1 } } }),
    });
    const client = connect(current);
    for (const t of "aab") await client.enqueue("q", "work", { t });
    const runs = client.record("work", () => new Promise(() => {}));
    await current.run.prints("older engine");
    expect(runs).toEqual([]);
    await old.terminate();
    await expect.poll(() => runs).toEqual([{ t: "a" }, { t: "b" }]);
    await expect(old.start()).rejects.toThrow(/has format 2/);
    await current.kill();
  });

  test("gets its copies while it is attached, and cannot start once bodies are shared", async () => {
    const { config } = await backendsForTest("redis");
    const [old, current] = await Promise.all([
      engineForTest({ config, bin: await releasedBin() }),
      engineForTest({ config }),
    ]);
    const client = await sendToAll(old, { ...WAYS["state triggers"], send: ({ registered }) => registered() });
    const writer = connect(current);
    await writer.set("s", "first", LARGE);
    await expectEachGetsIt(client);
    await old.restart();
    await old.terminate();
    await writer.set("s", "second", LARGE);
    await expect(old.start()).rejects.toThrow(/has format 2/);
  });

  test("that was cut off when bodies began to be shared takes no job when it returns", async () => {
    const { redis, config } = await backendsForTest("redis");
    const link = await startProxy(redis.port);
    onTestFinished(link.close);
    const distant = configOn({ name: "redis", config: { redis_url: `redis://127.0.0.1:${link.port}` } });
    const [old, current] = await Promise.all([
      engineForTest({ config: distant, bin: await releasedBin() }),
      engineForTest({ config }),
    ]);
    const stale = connect(old);
    const misread = stale.listen("state", IDS[0], { scope: "s" });
    await stale.registered();
    old.pause();
    link.cut();
    // Today's engine alone: it listens for the hints of two adapters, and for calls.
    await expect.poll(async () => (await redis.cli("client", "list", "type", "pubsub")).split("\n")).toHaveLength(3);

    const client = await sendToAll(current, WAYS["state triggers"]);
    expect(await bodiesIn(redis)).toBe(2);
    old.resume();
    await expect.poll(() => stale.set("s", "late", 1).catch(({ message }) => message)).toMatch(/user_script/);
    expect(await client.get("s", "late")).toBeUndefined();
    await expectEachGetsIt(client);
    expect(misread).toEqual([]);
  });
});
