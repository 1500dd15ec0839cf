import { expect, test } from "vitest";
import { hasRedis } from "../../../test-support/redis.ts";
import { DONE, job, openQueue, ownRedis, QUEUE } from "../../../test-support/redis-adapters.ts";

const INDEX = "iii:{queues}:index";
const TIME_WIDTH = 14;

/** Moves the one counted delivery a day on, as if the server's clock had been ahead when it was made. */
const POSTDATE = `
  for _, entry in ipairs(redis.call('ZRANGE', KEYS[1], 0, -1)) do
    local head, time, tail = string.match(entry, '^(.-l)(' .. string.rep('%x', ARGV[1]) .. ')(.+)$')
    if time then
      redis.call('ZREM', KEYS[1], entry)
      return redis.call('ZADD', KEYS[1], 0, head .. string.format('%0' .. ARGV[1] .. 'x', tonumber(time, 16) + 86400000) .. tail)
    end
  end`;

test.skipIf(!hasRedis)("a rate limit recovers when the server's clock is set back", async () => {
  const redis = await ownRedis();
  const queue = await openQueue({ redis_url: redis.url });
  const ids = [];
  const deliver = async ({ id }) => ids.push(id) && DONE;
  const consume = async (perMs) => {
    const consumer = await queue.subscribe(QUEUE, deliver, { rateLimit: { max: 1, perMs } });
    consumer.want({ jobs: 1, bytes: 1000 });
    return consumer;
  };
  await queue.enqueue([job("first"), job("second")]);
  const first = await consume(3_600_000);
  await expect.poll(() => ids).toEqual(["first"]);
  await first.close();
  expect(await redis.cli("EVAL", POSTDATE, 1, INDEX, TIME_WIDTH)).toBe("1");
  await consume(100);
  await expect.poll(() => ids).toEqual(["first", "second"]);
});
