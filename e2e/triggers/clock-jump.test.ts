import "@iii-ts/adapter-redis";
import "@iii-ts/cron-worker";
import { systemClock } from "@iii-ts/core";
import { expect, test } from "vitest";
import { engineWith, recorded } from "../../test-support/embedded-engine.ts";
import { hasRedis } from "../../test-support/redis.ts";
import { ownRedis } from "../../test-support/redis-adapters.ts";

const DAY_MS = 24 * 3_600_000;

test.runIf(hasRedis)(
  "one engine's clock, a day ahead for a while, stops neither engine's ticks and repeats none",
  async () => {
    const adapter = { name: "redis", config: { redis_url: (await ownRedis()).url } };
    let aheadMs = 0;
    const lists = [];
    for (const clock of [systemClock, { now: () => Date.now() + aheadMs, after: systemClock.after }]) {
      const engine = await engineWith({ "iii-state": { adapter }, "iii-cron": {} }, { clock });
      lists.push(recorded(engine, "tick"));
      await engine.registerTrigger({ type: "cron", function_id: "tick", config: { expression: "* * * * * *" } });
    }
    const times = () => lists.flat().map(({ scheduled_time }) => Date.parse(scheduled_time));
    aheadMs = DAY_MS;
    await expect.poll(() => times().some((time) => time > Date.now() + DAY_MS / 2)).toBe(true);
    aheadMs = 0;
    const correctedAt = Date.now();
    const since = () => times().filter((time) => time > correctedAt && time < correctedAt + DAY_MS / 2);
    await expect.poll(() => since().length).toBeGreaterThan(1);
    expect(new Set(times()).size).toBe(times().length);
  },
);
