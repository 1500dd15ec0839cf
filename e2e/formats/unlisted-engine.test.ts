import { expect, onTestFinished, test } from "vitest";
import { BIN } from "../../test-support/engine-process.mjs";
import { hasRedis, startRedis } from "../../test-support/redis.ts";
import { hasReleased, releasedBin } from "../../test-support/released.ts";
import { connect } from "../support/clients.ts";
import { engineForTest, nodeForTest } from "../support/processes.ts";

test.runIf(hasRedis && hasReleased)("a released engine is not disturbed by heartbeats, and not misjudged", async () => {
  const redis = await startRedis();
  onTestFinished(() => redis.stop());
  const on = (key_prefix) => ({ name: "redis", config: { redis_url: redis.url, key_prefix } });
  // With two state entries, a start looks for data that is in the wrong one.
  const workers = [
    { name: "iii-state", config: { adapter: on("some"), scopes: ["some"] } },
    { name: "iii-state", config: { adapter: on("rest") } },
    { name: "iii-queue", config: { adapter: on("rest") } },
  ];
  const current = await engineForTest({ config: { workers } });
  const released = await engineForTest({ config: { workers }, bin: await releasedBin() });
  const [asker, worker] = [connect(current), connect(released)];
  const events = worker.listen("state", "audit", {});
  worker.record("f");
  await worker.registered();
  await asker.enqueue("q", "f", 1, { delay_ms: 3_600_000 });
  await asker.set("s", "k", 1);
  await expect.poll(() => events).toMatchObject([{ scope: "s" }]);
  expect(await worker.call("state::list_groups", {})).toEqual({ groups: ["s"] });

  const overview = () => asker.call("engine::queue::overview", {});
  const faults = async () => (await overview()).inboxes.flatMap((inbox) => inbox.faults.map(({ code }) => code));
  await expect.poll(faults, { timeout: 10_000 }).toEqual([]);
  expect((await overview()).verdict.state).toBe("unknown");
  const check = await nodeForTest([BIN, "status", "--check", "--url", released.url]).ended;
  expect(check).toMatchObject({ code: 9, stdout: expect.stringContaining("older than this command") });

  await released.terminate();
  // The queue, and the trigger in each state entry.
  await expect.poll(faults, { timeout: 10_000 }).toEqual(["no_worker", "no_worker", "no_worker"]);
  expect((await overview()).verdict).toMatchObject({ state: "warning", blind_spots: [] });
});
