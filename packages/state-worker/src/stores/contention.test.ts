import "@iii-ts/adapter-redis";
import { describe, expect, onTestFinished, test } from "vitest";
import { engineWith } from "../../../../test-support/embedded-engine.ts";
import { hasRedis } from "../../../../test-support/redis.ts";
import { ownRedis, proxyTo } from "../../../../test-support/redis-adapters.ts";

const hot = { scope: "s", key: "hot" };
const increment = { ...hot, ops: [{ type: "increment", path: "n", by: 1 }] };

/** Two engines on one Redis, of which `far` is 20 ms further away. */
async function nearAndFar() {
  const redis = await ownRedis("appendfsync no");
  const proxy = await proxyTo(redis);
  const engineAt = ({ url }) => engineWith({ "iii-state": { adapter: { name: "redis", config: { redis_url: url } } } });
  const [near, far] = [await engineAt(redis), await engineAt(proxy)];
  proxy.shape({ delayMs: 10 });
  return { near, far };
}

/** Repeats `work` without a pause. The function returned stops that, and tells how often it ran. */
function hammer(work) {
  let [isOn, times] = [true, 0];
  const running = (async () => {
    for (; isOn; times++) await work(times);
  })();
  const stop = () => {
    isOn = false;
    return running.then(() => times);
  };
  onTestFinished(stop);
  return stop;
}

describe.skipIf(!hasRedis)("an engine that is further from Redis", () => {
  test("gets its turn at a key that a nearer one keeps changing", async () => {
    const { near, far } = await nearAndFar();
    const stop = hammer(() => near.call("state::update", increment));
    const writes = [
      { type: "update", ...increment },
      { type: "set", scope: "s", key: "other", value: 1 },
    ];
    for (let times = 0; times < 3; times++) {
      await far.call("state::update", increment);
      await far.call("state::transaction", { writes, idempotency_key: `turn-${times}` });
    }
    const total = (await stop()) + 6;
    expect(await far.call("state::get", hot)).toEqual({ n: total });
  });

  test("serves other keys while more calls than fill a round wait for one", async () => {
    const { near, far } = await nearAndFar();
    hammer(() => near.call("state::update", increment));
    const counts = [];
    const increments = Array.from({ length: 6000 }, async () =>
      counts.push((await far.call("state::update", increment)).new_value.n),
    );
    await far.call("state::set", { scope: "s", key: "other", value: 1 });
    expect(counts.length).toBeLessThan(6000);
    await Promise.all(increments);
    expect(counts).toEqual([...new Set(counts)].sort((a, b) => a - b));
  });

  test("writes while a nearer one keeps changing the triggers", async () => {
    const { near, far } = await nearAndFar();
    const config = { scope: "watched", delivery: "broadcast" };
    hammer(async () => (await near.registerTrigger({ type: "state", function_id: "watch", config })).unregister());
    for (let times = 0; times < 3; times++) await far.call("state::update", increment);
    expect(await far.call("state::get", hot)).toEqual({ n: 3 });
  });
});
