import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { hasRedis } from "../../../test-support/redis.ts";
import { increment, job, openQueue, openState, QUEUE } from "../../../test-support/redis-adapters.ts";
import { startCluster } from "../../../test-support/redis-deployments.ts";
import { startLoad } from "../../../test-support/redis-load.ts";

describe.skipIf(!hasRedis)("while a cluster moves a slot", () => {
  let cluster;
  beforeAll(async () => {
    cluster = await startCluster();
  });
  afterAll(() => cluster.stop());

  /** The steps of `redis-cli --cluster reshard`, one at a time. */
  async function startMove(tag) {
    const { slot, master: source } = await cluster.homeOf(tag);
    const target = cluster.masters.find((master) => master !== source);
    await target.cli("cluster", "setslot", slot, "importing", source.id);
    await source.cli("cluster", "setslot", slot, "migrating", target.id);
    return {
      async moveKeys(count = 100) {
        const keys = (await source.cli("cluster", "getkeysinslot", slot, count)).split("\n");
        await source.cli("migrate", "127.0.0.1", target.port, "", 0, 20_000, "keys", ...keys);
      },
      async finish() {
        for (const master of [target, ...cluster.masters])
          await master.cli("cluster", "setslot", slot, "node", target.id);
      },
    };
  }

  test("work goes on before and after the keys have moved, also for an engine that starts then", async () => {
    const load = await startLoad(cluster.settings);
    const moves = [await startMove("state"), await startMove("queue:work")];
    await load.goesOn();
    await increment(await openState(cluster.settings), "before");
    for (const move of moves) await move.moveKeys();
    await load.goesOn();
    await increment(await openState(cluster.settings), "after");
    for (const move of moves) await move.finish();
    await load.finish();
    expect(load.failures).toEqual([]);
    expect(await load.state.listGroups()).toEqual(["scope"]);
    expect((await load.state.transactional.expiring(10)).entries).toEqual([]);
  });

  test("a new queue can start in it", async () => {
    const queue = await openQueue(cluster.settings);
    const move = await startMove("queue:new");
    await queue.enqueue([job("a", { to: { queue: "new" } })]);
    await move.finish();
    expect(await queue.inspect.stats({ queue: "new" })).toMatchObject({ waiting: 1 });
  });

  test("a call that finds the keys parted fails as not applied, and names the cause", async () => {
    const queue = await openQueue({ ...cluster.settings, key_prefix: "parted", call_timeout_ms: 1500 });
    await queue.enqueue([job("a")]);
    const { slot, master } = await cluster.homeOf("queue:work");
    const move = await startMove("queue:work");
    while ((await master.cli("cluster", "getkeysinslot", slot, 100)).split("parted:").length > 3)
      await move.moveKeys(1);
    const refusal = { code: "NOT_APPLIED", message: expect.stringContaining("Let the resharding finish") };
    const failure = await queue.enqueue([job("b")]).catch((error) => error);
    expect({ code: failure.code, message: failure.message }).toEqual(refusal);
    await move.moveKeys();
    await move.finish();
    expect(await queue.inspect.stats(QUEUE)).toMatchObject({ waiting: 1 });
  });
});
