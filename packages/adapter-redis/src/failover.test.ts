import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { hasRedis } from "../../../test-support/redis.ts";
import { consume, DONE, increment, job, openQueue, openState, QUEUE } from "../../../test-support/redis-adapters.ts";
import { startCluster, startSentinel } from "../../../test-support/redis-deployments.ts";

const PATIENT = { call_timeout_ms: "30s" };

async function untilReplicated(master, replica) {
  const offsetOf = async (server) =>
    Number(/master_repl_offset:(\d+)/.exec(await server.cli("info", "replication"))[1]);
  const offset = await offsetOf(master);
  await expect.poll(() => offsetOf(replica)).toBeGreaterThanOrEqual(offset);
}

describe.skipIf(!hasRedis)("Sentinel", () => {
  test("without waiting for replicas, follows a failover and runs again a job whose end the new master missed", async () => {
    const { master, replica, sentinel, settings, stop } = await startSentinel();
    onTestFinished(stop);
    await expect(openQueue({ url: replica.url })).rejects.toThrow("read-only replica");
    await expect(openQueue({ url: sentinel.url })).rejects.toThrow("it is a sentinel");
    const config = { ...settings, ...PATIENT, lease_ms: "1h", wait_for_replicas: false };
    const [state, producer, worker] = await Promise.all([openState(config), openQueue(config), openQueue(config)]);
    expect(state.guarantees).toMatchObject({ survives: "unknown", notes: [expect.stringContaining("failover")] });
    const { deliveries, ids } = await consume(worker);
    await Promise.all([increment(state), producer.enqueue([job("a")])]);
    await expect.poll(ids).toEqual(["a"]);
    await untilReplicated(master, replica);

    await replica.cli("config", "set", "masterauth", "wrong", "masteruser", "nobody");
    await master.cli("client", "kill", "type", "replica");
    deliveries[0].answer(DONE);
    await expect.poll(() => worker.control.get(QUEUE, "a")).toBeUndefined();
    await master.kill();

    await expect.poll(ids).toEqual(["a", "a"]);
    expect((await increment(state)).after).toBe('{"n":2}');
    await producer.enqueue([job("b")]);
    await expect.poll(ids).toEqual(["a", "a", "b"]);
  });
});

describe.skipIf(!hasRedis)("Cluster", () => {
  let cluster;
  beforeAll(async () => {
    cluster = await startCluster();
  });
  afterAll(() => cluster.stop());

  test("is refused without the setting, which takes any node's URL", async () => {
    const { url } = cluster.masters[0];
    await expect(openState({ url })).rejects.toThrow("Set cluster: true");
    const state = await openState({ url, cluster: true, key_prefix: "by-url" });
    await increment(state);
    expect(await state.listGroups()).toEqual(["scope"]);
  });

  test("spreads queues over the nodes, whatever braces their names hold", async () => {
    const queue = await openQueue({ ...cluster.settings, key_prefix: "spread" });
    const inboxes = Array.from({ length: 20 }, (_, index) => ({ queue: `}{${index}` }));
    await queue.enqueue(inboxes.map((to) => job("a", { to })));
    expect(new Set(await queue.inspect.inboxes())).toEqual(new Set(inboxes));
    for (const master of cluster.masters) expect(await master.cli("keys", "spread:*:records")).not.toBe("");
  });

  test("keeps order while a queue's slot moves to another node", async () => {
    const queue = await openQueue({ ...cluster.settings, ...PATIENT, key_prefix: "moving" });
    await queue.enqueue([job("a")]);
    const { slot, master: source } = await cluster.homeOf("queue:work");
    const target = cluster.masters.find((master) => master !== source);
    await target.cli("cluster", "setslot", slot, "importing", source.id);
    await source.cli("cluster", "setslot", slot, "migrating", target.id);
    const calls = [];
    for (const key of (await source.cli("cluster", "getkeysinslot", slot, 100)).split("\n")) {
      await source.cli("migrate", "127.0.0.1", target.port, key, 0, 20_000);
      calls.push(queue.enqueue([job(`j${calls.length}`)]));
    }
    for (const master of [target, source]) await master.cli("cluster", "setslot", slot, "node", target.id);
    const sent = (await Promise.all(calls)).flat();
    await expect.poll((await consume(queue, { outcome: DONE })).ids).toEqual(["a", ...sent]);
  });

  test("follows a shard to its promoted replica", async () => {
    const { master } = await cluster.homeOf("state");
    const replica = await cluster.addReplica(master);
    const state = await openState({ ...cluster.settings, ...PATIENT, key_prefix: "failing" });
    const { ids } = await consume(state.transactional.outbox, { outcome: DONE });
    await increment(state);
    await untilReplicated(master, replica);
    await master.kill();
    const waiting = increment(state);
    await replica.cli("cluster", "failover", "takeover");
    expect((await waiting).after).toBe('{"n":2}');
    await state.transactional.commit([{ checks: [], writes: [], jobs: [job("event")] }]);
    await expect.poll(ids).toEqual(["event"]);
  });
});
