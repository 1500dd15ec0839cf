import { describe, expect, test } from "vitest";
import { hasRedis } from "../../../test-support/redis.ts";
import { consume, DONE, job, openQueue, openState, ownRedis } from "../../../test-support/redis-adapters.ts";

const RECEIPTS = "iii:{queues}:receipts";

describe.skipIf(!hasRedis)("receipts", () => {
  test("have no lifetime, like every other key, so a volatile policy is safe", async () => {
    const redis = await ownRedis("maxmemory-policy volatile-lru");
    const [queue, state] = await Promise.all([openQueue({ url: redis.url }), openState({ url: redis.url })]);
    expect(queue.guarantees.survives).toBe("power-loss");
    const entry = { value: "1", version: "v", expiresAt: Date.now() + 60_000 };
    await state.transactional.commit([{ checks: [], writes: [{ scope: "s", key: "k", entry }], jobs: [job()] }]);
    await queue.enqueue([job("a", { dedupKey: "k" })]);
    await expect.poll((await consume(queue, { outcome: DONE })).ids).toEqual(["a"]);
    expect(await redis.cli("info", "keyspace")).toContain("expires=0");
  });

  test("of engines that left over a minute ago are swept up, with their unfinished uploads", async () => {
    const redis = await ownRedis();
    const comeAndGo = async () => {
      const queue = await openQueue({ url: redis.url });
      await queue.enqueue([job()]);
      await queue.destroy();
      return (await redis.cli("hkeys", RECEIPTS)).split("\n");
    };
    const [old] = await comeAndGo();
    const age = `local receipt = cmsgpack.unpack(redis.call('HGET', KEYS[1], ARGV[1]))
      receipt.savedAt = receipt.savedAt - 61000
      redis.call('HSET', KEYS[1], ARGV[1], cmsgpack.pack(receipt), ARGV[1] .. '\\0' .. 1, 'piece')`;
    expect(await comeAndGo()).toContain(old);
    await redis.cli("eval", age, 1, RECEIPTS, old);
    const left = await comeAndGo();
    expect(left).toHaveLength(2);
    expect(left).not.toContain(old);
  });
});
