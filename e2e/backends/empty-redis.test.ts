import { expect, onTestFinished, test } from "vitest";
import { hasRedis, startRedis } from "../../test-support/redis.ts";
import { connect } from "../support/clients.ts";
import { engineForTest } from "../support/processes.ts";

const BEFORE_THE_FIRST_SWEEP = { timeout: 20_000 };

test.skipIf(!hasRedis)("triggers, subscriptions and schedules return after Redis comes back empty", async () => {
  const redis = await startRedis({ config: ["appendonly no"] });
  onTestFinished(() => redis.stop());
  const adapter = { name: "redis", config: { redis_url: redis.url } };
  const workers = [
    { name: "iii-state", config: { adapter } },
    { name: "iii-queue", config: { adapter } },
    { name: "iii-cron" },
  ];
  const { set, publish, listen, registered } = connect(await engineForTest({ config: { workers } }));
  const events = listen("state", "changed", { scope: "s" });
  const messages = listen("durable:subscriber", "told", { topic: "news" });
  const ticks = listen("cron", "tick", { expression: "* * * * * *" });
  await registered();
  await expect.poll(() => ticks).not.toEqual([]);

  await redis.kill();
  await redis.start();
  const restartedAt = Date.now();
  await expect
    .poll(async () => {
      await Promise.all([set("s", "k", Date.now()), publish("news", 1)]);
      return [events.length > 0, messages.length > 0, Date.parse(ticks.at(-1).scheduled_time) > restartedAt];
    }, BEFORE_THE_FIRST_SWEEP)
    .toEqual([true, true, true]);
});
