import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { hasRedis, startRedis } from "../../test-support/redis.ts";
import { hasReleased, releasedBin } from "../../test-support/released.ts";
import { engineForTest } from "../support/processes.ts";

const stateOn = (adapter, more) => ({ workers: [{ name: "iii-state", config: { adapter, ...more } }] });

async function expectRefusal(adapter) {
  const engine = await engineForTest({ config: stateOn(adapter, { shards: 3 }) });
  await engine.terminate();
  await writeFile(join(engine.folder, "config.yaml"), JSON.stringify(stateOn(adapter)));
  engine.bin = await releasedBin();
  await expect(engine.start()).rejects.toThrow("has format 2");
}

describe.runIf(hasReleased)("the released engine refuses a sharded store", { timeout: 120_000 }, () => {
  test("in files", () => expectRefusal("file"));

  test.runIf(hasRedis)("on Redis", async () => {
    const redis = await startRedis();
    onTestFinished(redis.stop);
    await expectRefusal({ name: "redis", config: { redis_url: redis.url } });
  });
});
