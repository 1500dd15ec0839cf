import { silentLogger } from "@iii-ts/core";
import { describe, expect, onTestFinished, test } from "vitest";
import { engineWith, recorded } from "../../../test-support/embedded-engine.ts";
import { hasRedis } from "../../../test-support/redis.ts";
import { startCluster, startSentinel } from "../../../test-support/redis-deployments.ts";
import "./index.ts";

const SCOPES = Array.from({ length: 300 }, (_, n) => `tenant-${n}`);
const set = (engine, scope, value) => engine.call("state::set", { scope, key: "k", value });
function onShards(settings, shards, options) {
  const adapter = { name: "redis", config: { ...settings, call_timeout_ms: 2000 } };
  return engineWith({ "iii-state": { adapter, shards }, "iii-queue": { adapter } }, options);
}

/** The scopes in each of a server's shards. */
async function scopesOn({ cli }) {
  const shards = (await cli("keys", "iii:{state:*}:keys")).split("\n");
  return Promise.all(shards.map(async (key) => (await cli("zrange", key, 0, -1)).match(/tenant-\d+/g)));
}

describe.skipIf(!hasRedis)("state in shards", { timeout: 90_000 }, () => {
  test("is shared fairly by three masters, and the loss of one stops only its own scopes", async () => {
    const cluster = await startCluster();
    onTestFinished(cluster.stop);
    for (const { cli } of cluster.masters) await cli("config", "set", "cluster-require-full-coverage", "no");
    const errors = [];
    const log = { ...silentLogger, error: (_fields, message) => errors.push(message) };
    const [engine, other] = await Promise.all([onShards(cluster.settings, 6, { log }), onShards(cluster.settings, 6)]);
    const events = recorded(other, "audit");
    await other.registerTrigger({ type: "state", function_id: "audit" });
    const changedTo = (value) => events.flatMap(({ scope, new_value }) => (new_value === value ? scope : [])).sort();
    const patiently = { timeout: 30_000 };
    await Promise.all(SCOPES.map((scope) => set(engine, scope, 1)));
    await expect.poll(() => changedTo(1), patiently).toEqual(SCOPES.toSorted());
    const shares = await Promise.all(cluster.masters.map(scopesOn));
    expect(shares.map((shards) => shards.length)).toEqual([2, 2, 2]);
    for (const shards of shares) expect(Math.abs(shards.flat().length - 100)).toBeLessThan(25);

    // The first master has the first shard, and the second has the format and the queue that a status probes.
    for (const [index, value, lose, restore] of [
      [0, 2, "pause", "resume"],
      [1, 4, "kill", "start"],
    ]) {
      const lost = shares[index].flat().sort();
      errors.length = 0;
      await cluster.masters[index][lose]();
      const results = await Promise.allSettled(SCOPES.map((scope) => set(engine, scope, value)));
      expect(SCOPES.filter((_, index) => results[index].status === "rejected").sort()).toEqual(lost);
      expect(results.find(({ reason }) => reason).reason.message).toMatch(/NOT_APPLIED.*shard \d of 6/);
      await expect
        .poll(() => changedTo(value), patiently)
        .toEqual(SCOPES.filter((scope) => !lost.includes(scope)).sort());
      for (const shard of [index + 1, index + 4])
        await expect.poll(() => errors.join(), patiently).toContain(`shard ${shard} of 6 cannot be reached`);
      await expect(set(engine, lost[0], value)).rejects.toThrow(/shard \d of 6 cannot be reached/);
      const reachable = [0, 1, 2, 0, 1, 2, 1].map((master) => ({ reachable: master !== index }));
      await expect
        .poll(() => engine.call("engine::status"), patiently)
        .toMatchObject({ ready: true, backends: reachable });

      await cluster.masters[index][restore]();
      await expect.poll(() => Promise.all(lost.map((scope) => set(engine, scope, value + 1))), patiently).toBeTruthy();
      await expect.poll(() => [...new Set(changedTo(value + 1))], patiently).toEqual(lost);
    }
  });

  test("outlives a failover under Sentinel", async () => {
    const servers = await startSentinel();
    onTestFinished(servers.stop);
    const engine = await onShards(servers.settings, 3);
    await Promise.all(SCOPES.map((scope) => set(engine, scope, 1)));
    await servers.master.kill();
    const groups = async () => (await engine.call("state::list_groups")).groups;
    await expect.poll(groups, { timeout: 60_000 }).toEqual(SCOPES.toSorted());
  });
});
