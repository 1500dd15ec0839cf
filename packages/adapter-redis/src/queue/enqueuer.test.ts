import { expect, test } from "vitest";
import { hasRedis } from "../../../../test-support/redis.ts";
import { job, openQueue, ownRedis, QUEUE } from "../../../../test-support/redis-adapters.ts";

test.skipIf(!hasRedis)("stores an id once when one batch brings it with options and then without", async () => {
  const queue = await openQueue({ url: (await ownRedis()).url });
  await Promise.all([
    queue.enqueue([job("twice", { group: "g", body: "1" })]),
    // Parts the two enqueues into operations of their own.
    queue.control.setPaused(QUEUE, true),
    queue.enqueue([job("twice", { body: "2" })]),
  ]);
  expect(await queue.inspect.stats(QUEUE)).toMatchObject({ waiting: 1 });
  expect(await queue.control.get(QUEUE, "twice")).toMatchObject({ group: "g", body: "1" });
});
