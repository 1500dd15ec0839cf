import { describe, expect, test } from "vitest";
import { hasRedis } from "../../../test-support/redis.ts";
import {
  consume,
  DONE,
  job,
  openQueue,
  openState,
  ownRedis,
  proxyTo,
  QUEUE,
} from "../../../test-support/redis-adapters.ts";

const MIB = 2 ** 20;
/** Each large value takes longer to cross than a call may last. */
const HASTY = { call_timeout_ms: 1500 };
const NARROW = { bytesPerSecond: 2 * MIB };
const large = (mib) => JSON.stringify("é".repeat(1000) + "x".repeat(mib * MIB));

async function farFromRedis(open, settings = {}) {
  const redis = await ownRedis();
  const proxy = await proxyTo(redis);
  const [near, far] = [
    await open({ url: redis.url, ...settings }),
    await open({ url: proxy.url, ...HASTY, ...settings }),
  ];
  return { redis, proxy, near, far };
}

/** Repeats `call` until `work` has finished. Gives how often. */
async function countCallsDuring(work, call) {
  let [count, isFinished] = [0, false];
  const finishing = work.finally(() => (isFinished = true));
  for (; !isFinished; count++) await call();
  await finishing;
  return count;
}

describe.skipIf(!hasRedis)("over a narrow link", () => {
  test("large jobs in many queues arrive one after another, with small calls in between", async () => {
    const { proxy, near, far } = await farFromRedis(openQueue);
    const inboxes = ["a", "b", "c"].map((queue) => ({ queue }));
    await near.enqueue(inboxes.flatMap((to) => ["1", "2"].map((id) => job(id, { to, body: large(1) }))));
    proxy.shape(NARROW);
    const consumers = await Promise.all(inboxes.map((inbox) => consume(far, { inbox })));
    const all = expect.poll(() => consumers.flatMap(({ ids }) => ids())).toEqual(["1", "2", "1", "2", "1", "2"]);
    expect(await countCallsDuring(Promise.resolve(all), () => far.enqueue([job()]))).toBeGreaterThan(3);
  });

  test("a large job is stored once and can be listed, and the engine keeps its running job meanwhile", async () => {
    const { redis, proxy, near, far } = await farFromRedis(openQueue, { lease_ms: 2000 });
    await near.enqueue([job("held")]);
    const holder = await consume(far);
    await expect.poll(holder.ids).toEqual(["held"]);
    const rival = await consume(near, { outcome: DONE });
    proxy.shape(NARROW);
    const [to, body] = [{ queue: "large" }, large(5)];
    await far.enqueue([job("a", { to, body })]);
    const { items } = await far.control.list(to, "waiting", { limit: 10, maxBytes: 8 * MIB });
    expect(items.map((item) => item.body === body)).toEqual([true]);
    expect(rival.ids()).toEqual([]);
    expect(await near.control.get(QUEUE, "held")).toMatchObject({ status: "running", interruptions: 0 });
    expect(await redis.cli("hkeys", "iii:{queues}:receipts")).not.toContain("\0");
  });

  test("a large value is written and read, though the link was wide before and loses a reply", async () => {
    const { proxy, near, far } = await farFromRedis(openState, { call_timeout_ms: 2000 });
    await far.set("scope", "wide", large(8));
    proxy.shape(NARROW);
    const value = large(5);
    proxy.cutReply((bytes) => bytes.includes('["commit",'));
    expect(await far.set("scope", "key", value)).toMatchObject({ before: undefined });
    expect((await near.get("scope", "key")) === value).toBe(true);
    expect((await far.get("scope", "key")) === value).toBe(true);
  });

  test("an upload that stalls fails as not applied", async () => {
    const { redis, proxy, near, far } = await farFromRedis(openQueue);
    proxy.shape(NARROW);
    const outcome = far.enqueue([job("a", { body: large(8) })]).catch((error) => error);
    await expect.poll(() => redis.cli("hkeys", "iii:{queues}:receipts")).toContain("\0");
    redis.pause();
    expect(await outcome).toMatchObject({ code: "NOT_APPLIED" });
    redis.resume();
    expect(await near.control.get(QUEUE, "a")).toBeUndefined();
  });
});
