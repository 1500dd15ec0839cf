import "@iii-ts/adapter-redis";
import "./index.ts";
import { once } from "node:events";
import { z } from "@iii-ts/core";
import { ignore } from "@iii-ts/core/protocol";
import { deploymentOf } from "@iii-ts/deployment";
import { registerWorker } from "@iii-ts/sdk";
import { describe, expect, onTestFinished, test } from "vitest";
import { WebSocket } from "ws";
import { engineWith } from "../../../test-support/embedded-engine.ts";
import { redisAdapter, SOON, sharedRedis } from "../../../test-support/fleet.ts";
import { startRedis } from "../../../test-support/redis.ts";

const start = (more = {}) =>
  engineWith({ ...more, "iii-pubsub": {}, "iii-worker-manager": { port: 0 } }, { shutdownTimeoutMs: 2000 });
const publish = (engine, data, topic = "news") => engine.call("publish", { topic, data });

/** A replica of the function `read`. It resolves once every engine knows of it. */
async function subscriber(engines, handler = ignore) {
  const urls = [engines].flat().map(({ addresses }) => addresses[0]);
  const iii = registerWorker(urls.join(), { shutdownTimeoutMs: 0, onError: ignore });
  onTestFinished(() => iii.shutdown());
  const got = [];
  const trigger = iii.pubsub("news").subscribe("read", (data) => got.push(data) && handler(data));
  await iii.trigger({ function_id: "state::set", payload: { scope: "s", key: "k", value: 1 } }).catch(ignore);
  return { iii, got, trigger };
}

test("every replica gets each message in order, and one that leaves or fails affects no other", async () => {
  const engine = await start();
  await publish(engine, "to nobody");
  const [first, second] = [await subscriber(engine), await subscriber(engine, () => Promise.reject(new Error("boom")))];
  await Promise.all([publish(engine, 1), publish(engine, 0, "other"), publish(engine, null)]);
  await expect.poll(() => first.got, SOON).toEqual([1, null]);
  first.trigger.unregister();
  await first.iii.pubsub("news").publish({ n: 2 });
  await expect.poll(() => second.got, SOON).toEqual([1, null, { n: 2 }]);
  expect(first.got).toEqual([1, null]);
});

test("bad input is refused", async () => {
  const engine = await start();
  await expect(publish(engine, 1, "")).rejects.toMatchObject({ code: "topic_not_set" });
  await expect(engine.call("publish", { topic: "news" })).rejects.toThrow("data");
  await expect(engine.registerTrigger({ type: "subscribe", function_id: "f" })).rejects.toThrow("topic");
  const { iii } = await subscriber(engine);
  await expect(iii.pubsub("news", z.number()).publish("1")).rejects.toMatchObject({ code: "VALIDATION_FAILED" });
});

test("a subscriber that does not read costs bounded memory, and publishers hear of it", async () => {
  const engine = await start();
  const stalled = new WebSocket(engine.addresses[0]);
  onTestFinished(() => stalled.terminate());
  await once(stalled, "open");
  stalled.send(JSON.stringify({ type: "registerfunction", id: "stalled" }));
  const config = { topic: "news" };
  stalled.send(
    JSON.stringify({ type: "registertrigger", id: "1", trigger_type: "subscribe", function_id: "stalled", config }),
  );
  await expect.poll(() => engine.triggers.all().length, SOON).toBe(1);
  stalled.pause();
  const { got } = await subscriber(engine);
  let [sent, failure] = [0, undefined];
  while (!failure && ++sent < 80) failure = await publish(engine, "x".repeat(2 ** 20)).catch((error) => error);
  expect(failure).toMatchObject({
    code: "PUBLISH_ERROR",
    message: expect.stringContaining("stalled is too far behind"),
  });
  await expect.poll(() => got.length, SOON).toBe(sent);
  stalled.resume();
  await expect.poll(() => publish(engine, 1).then(() => "served"), SOON).toBe("served");
});

describe("across engines", () => {
  const redis = sharedRedis();

  async function pair(server = redis) {
    const state = { "iii-state": { adapter: redisAdapter(server) } };
    const engines = [await start(state), await start(state)];
    for (const engine of engines) await expect.poll(() => deploymentOf(engine).others.length, SOON).toBe(1);
    return engines;
  }

  test("every subscriber is served, with messages of any size", async () => {
    const [here, there] = await pair();
    const subscribers = [await subscriber(here), await subscriber(there), await subscriber(there)];
    const messages = [1, "é".repeat(200_000), 3];
    await Promise.all(messages.map((data) => publish(here, data)));
    for (const { got } of subscribers) await expect.poll(() => got, SOON).toEqual(messages);
  });

  test("a worker that is on two engines during a handover gets one copy", async () => {
    const engines = await pair();
    let release;
    const { iii, got } = await subscriber(engines);
    iii.registerFunction("long", () => new Promise((resolve) => (release = resolve)));
    await expect.poll(() => engines.some(({ functions }) => functions.find("long")), SOON).toBe(true);
    const [leaving, staying] = engines.toSorted((a, b) => b.sessions.size - a.sessions.size);
    const long = leaving.call("long");
    await expect.poll(() => release, SOON).toBeDefined();
    const stopped = leaving.shutdown();
    await expect.poll(() => staying.triggers.all().length, SOON).toBe(1);
    for (const data of [1, 2]) await publish(staying, data);
    release();
    await Promise.all([long.catch(ignore), stopped]);
    await expect.poll(() => got, SOON).toEqual([1, 2]);
  });

  test("a publish that cannot reach the other engine's subscribers is an error", async () => {
    const own = await startRedis();
    const [here, there] = await pair(own);
    await subscriber(there);
    await own.stop();
    await publish(here, 1, "nobody listens to this");
    await expect(publish(here, 1)).rejects.toMatchObject({ code: "PUBLISH_ERROR" });
  });
});
