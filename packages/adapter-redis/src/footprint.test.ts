import { describe, expect, test } from "vitest";
import { hasRedis } from "../../../test-support/redis.ts";
import { consume, DONE, job, openQueue, openState, ownRedis, QUEUE } from "../../../test-support/redis-adapters.ts";

const MORE_THAN_A_CHUNK = 2500;
const FILING = { at: 1, labels: ["all", "some"] };
const many = (make) => Array.from({ length: MORE_THAN_A_CHUNK }, (_, index) => make(index));
const mixedJobs = () =>
  many((index) => {
    const runAt = index % 2 ? Date.now() + 3_600_000 : undefined;
    return job(`j${index}`, {
      group: index % 3 ? `g${index % 7}` : undefined,
      dedupKey: `k${index}`,
      runAt,
      limitKey: index % 5 ? undefined : `t${index % 3}`,
    });
  });

/** How many fields or members each key has. Receipts, of which each sender has one, are left out. */
async function sizesIn(redis) {
  const sizes = {};
  for (const key of (await redis.cli("keys", "*")).split("\n")) {
    const type = await redis.cli("type", key);
    if (!key.endsWith(":receipts")) sizes[key] = Number(await redis.cli(type === "hash" ? "hlen" : "zcard", key));
  }
  return sizes;
}

async function emptyQueue() {
  const redis = await ownRedis();
  const queue = await openQueue({ url: redis.url, lease_ms: "1h" });
  await queue.control.setPaused(QUEUE, true);
  await queue.control.setPaused(QUEUE, false);
  return { redis, queue, sizesWhenEmpty: await sizesIn(redis) };
}

async function scriptCalls(redis, work) {
  await redis.cli("config", "resetstat");
  await work();
  return Number(/cmdstat_evalsha:calls=(\d+)/.exec(await redis.cli("info", "commandstats"))[1]);
}

describe.skipIf(!hasRedis)("nothing is left of", () => {
  test("finished jobs, once their results expire", async () => {
    const { redis, queue, sizesWhenEmpty } = await emptyQueue();
    await queue.enqueue(many((index) => job(`j${index}`, { group: `g${index % 500}`, dedupKey: `k${index}` })));
    const consumer = await queue.subscribe(QUEUE, async ({ id, attempts }) => {
      await queue.control.setProgress(QUEUE, id, "1");
      if (attempts === 0) return { type: "retry", at: Date.now() + 1, error: '"no"' };
      return id.endsWith("0") ? { type: "done", keep: { result: "1", until: Date.now() + 20 } } : DONE;
    });
    consumer.want({ jobs: 500, bytes: 2 ** 20 });
    await expect.poll(() => queue.inspect.stats(QUEUE)).toMatchObject({ waiting: 0, delayed: 0, running: 0 });
    await expect.poll(() => sizesIn(redis)).toEqual(sizesWhenEmpty);
  });

  test("quiet keys and an expired history", async () => {
    const { redis, queue, sizesWhenEmpty } = await emptyQueue();
    await queue.enqueue(many((index) => job(`j${index}`, { limitKey: `k${index % 1100}` })));
    const finish = async () => ({ type: "done", keep: { result: "1", until: Date.now() + 20 }, filing: FILING });
    const perKey = { concurrency: 1, rateLimit: { max: 2, perMs: 50 } };
    (await queue.subscribe(QUEUE, finish, { perKey })).want({ jobs: 500, bytes: 2 ** 20 });
    await expect.poll(() => queue.inspect.stats(QUEUE)).toMatchObject({ waiting: 0, running: 0 });
    await expect.poll(() => sizesIn(redis)).toEqual(sizesWhenEmpty);
  });

  test.each(["remove", "removeIfUnused"])("keys that sleep, after %s", async (removal) => {
    const { redis, queue, sizesWhenEmpty } = await emptyQueue();
    const [inbox, isUsed] = [{ queue: "other" }, removal === "remove"];
    await queue.enqueue([..."abc", ...(isUsed ? "aa" : "")].map((limitKey) => job(undefined, { to: inbox, limitKey })));
    const finish = async ({ limitKey }) =>
      isUsed && limitKey === "b" ? { type: "dead", error: "1", filing: FILING } : DONE;
    const consumer = await queue.subscribe(inbox, finish, { perKey: { rateLimit: { max: 1, perMs: 3_600_000 } } });
    consumer.want({ jobs: 10, bytes: 1000 });
    await expect.poll(() => queue.inspect.stats(inbox)).toMatchObject({ waiting: isUsed ? 2 : 0, running: 0 });
    await consumer.close();
    await queue.inspect[removal](inbox);
    expect(await sizesIn(redis)).toEqual(sizesWhenEmpty);
  });

  test("purged jobs", async () => {
    const { redis, queue, sizesWhenEmpty } = await emptyQueue();
    await queue.enqueue(mixedJobs());
    expect(await queue.control.purge(QUEUE)).toBe(MORE_THAN_A_CHUNK);
    expect(await sizesIn(redis)).toEqual(sizesWhenEmpty);
  });

  test("dead letters that were redriven, died again and were discarded", async () => {
    const { redis, queue, sizesWhenEmpty } = await emptyQueue();
    await consume(queue, { outcome: { type: "dead", error: '"no"' }, jobs: 500 });
    await queue.enqueue(many(() => job()));
    for (const move of ["redrive", "discard"]) {
      await expect.poll(() => queue.inspect.stats(QUEUE)).toMatchObject({ dead: MORE_THAN_A_CHUNK });
      expect(await queue.deadLetters[move](QUEUE, "all")).toBe(MORE_THAN_A_CHUNK);
    }
    expect(await sizesIn(redis)).toEqual(sizesWhenEmpty);
  });

  test("a removed inbox", async () => {
    const { redis, queue, sizesWhenEmpty } = await emptyQueue();
    const inbox = { topic: "news", subscription: "mail" };
    await (await consume(queue, { inbox })).consumer.close();
    await queue.enqueue(mixedJobs().map((each) => ({ ...each, to: inbox })));
    await queue.inspect.remove(inbox);
    expect(await sizesIn(redis)).toEqual(sizesWhenEmpty);
  });

  test("deleted keys", async () => {
    const redis = await ownRedis();
    const state = await openState({ url: redis.url });
    const sizesWhenEmpty = await sizesIn(redis);
    const keys = many((index) => ({ scope: `s${index}`, key: "k" }));
    const writes = keys.map((key) => ({ ...key, entry: { value: "1", version: "v", expiresAt: 2 ** 42 } }));
    await state.transactional.commit([{ checks: [], writes, jobs: [] }]);
    expect(await state.listGroups()).toHaveLength(MORE_THAN_A_CHUNK);
    await Promise.all(keys.map(({ scope, key }) => state.delete(scope, key)));
    expect(await sizesIn(redis)).toEqual(sizesWhenEmpty);
  });
});

describe.skipIf(!hasRedis)("one script call", () => {
  test("stores a turn's jobs and claims them for a local consumer", async () => {
    const { redis, queue } = await emptyQueue();
    const { ids } = await consume(queue);
    await queue.inspect.stats(QUEUE);
    const calls = await scriptCalls(redis, async () => {
      await Promise.all(Array.from({ length: 100 }, () => queue.enqueue([job()])));
      await expect.poll(ids).toHaveLength(100);
    });
    expect(calls).toBe(1);
  });

  test("is not failed by one caller's ill-formed text", async () => {
    const { queue } = await emptyQueue();
    const calls = [queue.enqueue([job("a", { group: "\ud800" })]), queue.enqueue([job("b")])];
    expect(await Promise.all(calls)).toEqual([["a"], ["b"]]);
  });
});
