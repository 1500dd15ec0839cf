import { expect, onTestFinished, test } from "vitest";
import { hasRedis, startRedis } from "../../test-support/redis.ts";
import { connect } from "../support/clients.ts";
import { engineForTest } from "../support/processes.ts";

test.skipIf(!hasRedis)("triggers, subscriptions and schedules return after Redis comes back empty", async () => {
  const redis = await startRedis({ config: ["appendonly no"] });
  onTestFinished(() => redis.stop());
  const adapter = { name: "redis", config: { redis_url: redis.url } };
  // Bindings are checked twice in this time.
  const often = { offline_retention: "2s" };
  const workers = [
    { name: "iii-state", config: { adapter, ...often } },
    { name: "iii-queue", config: { adapter, ...often } },
    { name: "iii-cron", config: often },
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
    })
    .toEqual([true, true, true]);
});
