import { systemClock } from "@iii-ts/core";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { hasRedis } from "../../../test-support/redis.ts";
import {
  consume,
  DONE,
  increment,
  job,
  openQueue,
  openState,
  ownRedis,
  QUEUE,
} from "../../../test-support/redis-adapters.ts";

/** Consumes with no heartbeats and no timers, which to Redis is an engine that has frozen. */
async function consumeFrozen(settings) {
  const queue = await openQueue(settings, { clock: { ...systemClock, after: () => () => {} } });
  vi.useFakeTimers({ toFake: ["setInterval"] });
  onTestFinished(() => vi.useRealTimers());
  const consuming = await consume(queue, { jobs: 1 });
  vi.useRealTimers();
  return consuming;
}

describe.skipIf(!hasRedis)("several engines", () => {
  test("apply every increment of a hot key exactly once", async () => {
    const { url } = await ownRedis();
    const states = await Promise.all([1, 2, 3].map(() => openState({ url })));
    const counts = [];
    const writer = async (state) => {
      for (let times = 0; times < 25; times++) counts.push(JSON.parse((await increment(state)).after).n);
    };
    await Promise.all([...states, ...states, ...states, ...states].map(writer));
    expect(counts.sort((a, b) => a - b)).toEqual(Array.from({ length: 300 }, (_, index) => index + 1));
  });

  test("a frozen engine loses its job, and its late outcome changes nothing", async () => {
    const { url } = await ownRedis();
    const frozen = await consumeFrozen({ url, lease_ms: 600 });
    const queue = await openQueue({ url });
    await queue.enqueue([job("a", { group: "g" }), job("b", { group: "g" })]);
    await expect.poll(frozen.ids).toEqual(["a"]);
    const { deliveries } = await consume(queue);
    await expect.poll(() => deliveries).toMatchObject([{ id: "a", attempts: 0, interruptions: 1 }]);
    frozen.deliveries[0].answer({ type: "dead", error: '"late"' });
    await frozen.consumer.close();
    expect(await queue.control.get(QUEUE, "a")).toMatchObject({ status: "running", attempts: 0 });
    expect(await queue.inspect.stats(QUEUE)).toMatchObject({ running: 1, waiting: 1, dead: 0 });
  });

  test("a consumer that was taken for dead does not bring back a removed subscription", async () => {
    const { url } = await ownRedis();
    const inbox = { topic: "news", subscription: "mail" };
    const [sleeper, operator] = await Promise.all([openQueue({ url, lease_ms: 100 }), openQueue({ url })]);
    vi.useFakeTimers({ toFake: ["setInterval"] });
    const { consumer } = await consume(sleeper, { inbox }).finally(() => vi.useRealTimers());
    await sleeper.inspect.stats(inbox);
    await expect.poll(() => operator.inspect.stats(inbox)).toMatchObject({ consumers: 0 });
    await operator.inspect.remove(inbox);
    await consumer.close();
    await operator.enqueue([job("a", { to: { topic: "news" }, functionId: undefined })]);
    expect(await operator.inspect.inboxes()).toEqual([]);
  });

  test("hints carry new jobs and cancellations without any polling", async () => {
    const { url } = await ownRedis();
    const [near, far] = await Promise.all([1, 2].map(() => openQueue({ url, lease_ms: "1h" })));
    const { deliveries, ids } = await consume(far);
    await far.inspect.stats(QUEUE);
    await near.enqueue([job("a"), job("b", { runAt: Date.now() + 50 })]);
    await expect.poll(ids).toEqual(["a", "b"]);
    await near.control.cancel(QUEUE, "a");
    await expect.poll(() => deliveries[0].isLost).toBe(true);
  });

  test("polling finds a job whose hint was lost", async () => {
    const { url } = await ownRedis("user quiet on >pw ~* &* +@all -publish");
    const far = await openQueue({ url, lease_ms: 600 });
    const { ids } = await consume(far, { outcome: DONE });
    await far.inspect.stats(QUEUE);
    await (await openQueue({ url, username: "quiet", password: "pw" })).enqueue([job("a")]);
    await expect.poll(ids).toEqual(["a"]);
  });
});
