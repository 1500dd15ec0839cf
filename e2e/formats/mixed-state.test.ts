import { describe, expect, test } from "vitest";
import { hasRedis } from "../../test-support/redis.ts";
import { ownRedis } from "../../test-support/redis-adapters.ts";
import { hasReleased, releasedBin } from "../../test-support/released.ts";
import { connect } from "../support/clients.ts";
import { engineForTest } from "../support/processes.ts";
import { range } from "../support/steps.ts";

const increment = (key) => ({ type: "update", scope: "s", key, ops: [{ type: "increment", path: "n", by: 1 }] });

describe.skipIf(!hasRedis || !hasReleased)("a released engine and a new one on one Redis", () => {
  test("notice each other's triggers, replay each other's transactions, and share a hot key", async () => {
    const adapter = { name: "redis", config: { redis_url: (await ownRedis()).url } };
    const config = { workers: [{ name: "iii-state", config: { adapter } }] };
    const engines = await Promise.all([engineForTest({ config, bin: await releasedBin() }), engineForTest({ config })]);
    const [released, current] = engines.map((engine) => connect(engine));

    for (const [n, holder] of [current, current, released, current, released, released, current].entries()) {
      const events = holder.record(`watch-${n}`);
      holder.bind("state", `watch-${n}`, { scope: `scope-${n}` });
      await holder.set("other", "k", n);
      await (holder === current ? released : current).set(`scope-${n}`, "k", n);
      await expect.poll(() => events).toMatchObject([{ new_value: n }]);
    }

    await current.set("s", "large", { text: "x".repeat(2000) });
    const request = (idempotency_key) => ({ idempotency_key, writes: [increment("large")] });
    const [old, fresh] = [await released.transact(request("old")), await current.transact(request("new"))];
    expect(await current.transact(request("old"))).toEqual({ ...old, replayed: true });
    expect((await released.transact(request("new"))).writes).toEqual([
      { values_omitted: true, version: fresh.writes[0].version },
    ]);

    const count = async ({ transact }) => {
      for (const _ of range(50)) await transact({ writes: [increment("hot")] });
    };
    await Promise.all([released, current, released, current].map(count));
    expect(await current.get("s", "hot")).toEqual({ n: 200 });
  });
});
