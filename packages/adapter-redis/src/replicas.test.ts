import { describe, expect, onTestFinished, test } from "vitest";
import { hasRedis } from "../../../test-support/redis.ts";
import {
  consume,
  increment,
  job,
  openQueue,
  openState,
  ownRedis,
  proxyTo,
  QUEUE,
} from "../../../test-support/redis-adapters.ts";
import { startCluster, startReplica, startReplicated, startSentinel } from "../../../test-support/redis-deployments.ts";
import { startLoad } from "../../../test-support/redis-load.ts";

const PATIENT = { call_timeout_ms: "30s" };
const HASTY = { call_timeout_ms: 1000 };

async function own(starting) {
  const deployment = await starting;
  onTestFinished(deployment.stop);
  return deployment;
}

const standing = ({ guarantees }) => `${guarantees.survives}: ${guarantees.notes.join(" ")}`;
const untilStanding = (adapter, pattern) => expect.poll(() => standing(adapter)).toMatch(pattern);
const SAFE = /^power-loss: Writes wait for every replica/;
const untilReplica = (server) => expect.poll(() => server.cli("role")).toMatch(/^slave.*\nconnected/s);

describe.skipIf(!hasRedis)("under Sentinel", () => {
  const masterPort = async ({ cli }) => /\nport\n(\d+)/.exec(await cli("sentinel", "master", "main"))[1];

  test("a planned failover loses nothing and fails no call, though one replica stays with the old master", async () => {
    const { master, sentinels, settings } = await own(startSentinel({ replicas: 2, sentinels: 3, downAfterMs: 5000 }));
    const load = await startLoad({ ...settings, ...PATIENT });
    // The engine was not told of this sentinel.
    await sentinels[2].cli("sentinel", "failover", "main");
    await expect.poll(() => masterPort(sentinels[0])).not.toBe(String(master.port));
    await load.finish();
    expect(load.failures).toEqual([]);
  });

  test("a master that is cut off acknowledges nothing, also to an engine that starts then", async () => {
    const { master, sentinel, settings, cutOff } = await own(startSentinel({ downAfterMs: 2500 }));
    const load = await startLoad({ ...settings, ...PATIENT });
    await cutOff();
    await increment(await openState({ ...settings, ...PATIENT }), "late");
    await expect.poll(() => masterPort(sentinel)).not.toBe(String(master.port));
    await load.finish();
    expect(await load.state.get("scope", "late")).toBe('{"n":1}');
  });

  test("work goes on without a replica that lags or is down, and the guarantees say so", async () => {
    const { replicas, settings } = await own(startSentinel({ replicas: 2, downAfterMs: 5000 }));
    const load = await startLoad(settings);
    expect(standing(load.state)).toMatch(SAFE);
    for (const [fail, mend] of [
      [replicas[0].pause, replicas[0].resume],
      [replicas[1].kill, replicas[1].start],
    ]) {
      await fail();
      await untilStanding(load.state, /^unknown: Writes reach 1 of 2 replicas/);
      await load.goesOn();
      await mend();
      await untilStanding(load.state, SAFE);
    }
    await load.finish();
  });

  test("a missing replica stops the writes while no sentinel can vouch for the master", async () => {
    const { replica, sentinel, settings } = await own(startSentinel());
    const state = await openState({ ...settings, ...HASTY });
    await sentinel.kill();
    await expect.poll(() => increment(state)).toBeDefined();
    await replica.kill();
    await expect(increment(state)).rejects.toThrow("calls wait until most sentinels confirm");
    await sentinel.start();
    await expect.poll(() => increment(state)).toBeDefined();
  });
});

describe.skipIf(!hasRedis)("on Cluster", () => {
  test("failovers lose nothing, and work goes on when the replica is lost", async () => {
    const cluster = await own(startCluster());
    const { master } = await cluster.homeOf("state");
    const replica = await cluster.addReplica(master);
    const load = await startLoad({ ...cluster.settings, ...PATIENT });
    expect(standing(load.state)).toMatch(SAFE);
    await replica.cli("cluster", "failover");
    await untilReplica(master);
    await untilStanding(load.state, SAFE);
    await load.goesOn();
    await master.cli("cluster", "failover", "takeover");
    await untilReplica(replica);
    await expect.poll(() => master.cli("cluster", "nodes")).toContain(`slave ${master.id}`);
    await replica.kill();
    await untilStanding(load.state, /^unknown: Writes reach 0 of 1 replicas/);
    await load.finish();
    expect(load.failures).toEqual([]);
  });
});

test.skipIf(!hasRedis)("messages between engines go on after every master of a cluster has restarted", async () => {
  const cluster = await own(startCluster());
  // With no server left in its list, the client would start afresh. A replica is listed once it has had a write.
  const replica = await cluster.addReplica((await cluster.homeOf("state")).master);
  const state = await openState({ ...cluster.settings, ...PATIENT });
  await increment(state);
  for (const master of cluster.masters) await expect.poll(() => master.cli("cluster", "slots")).toContain(replica.id);
  const heard = [];
  const mailbox = await state.messages.open("here", { onMessage: (text) => heard.push(text), onGap() {} });
  onTestFinished(() => mailbox.close());
  const send = (text) => mailbox.send("here", [text]).catch(({ message }) => message);
  await Promise.all(cluster.masters.map((master) => master.kill()));
  // Each failure takes one master out of the client's list.
  for (let tries = 0; tries < 10; tries++) await send("lost");
  await Promise.all(cluster.masters.map((master) => master.start()));
  await expect.poll(() => send("back").then(() => heard), { timeout: 15_000 }).toContain("back");
});

describe.skipIf(!hasRedis)("a plain master", () => {
  test("shows no write that its replica lacks, whether by a read, a delivery or a receipt", async () => {
    const { master, replica } = await own(startReplicated());
    const proxy = await proxyTo(master);
    const careless = { url: master.url, wait_for_replicas: false };
    const [state, queue] = [
      await openState({ url: master.url, ...HASTY }),
      await openQueue({ url: proxy.url, ...HASTY }),
    ];
    const { ids } = await consume(queue);
    await queue.inspect.stats(QUEUE);
    replica.pause();
    await (await openState(careless)).set("scope", "key", "1");
    proxy.cutReply((bytes) => bytes.includes('["enqueue",'));
    await Promise.all([
      expect(state.get("scope", "key")).rejects.toThrow("did not confirm that its replicas have the data"),
      expect(queue.enqueue([job("a")])).rejects.toMatchObject({ code: "OUTCOME_UNKNOWN" }),
    ]);
    expect(ids()).toEqual([]);
    replica.resume();
    await expect.poll(() => state.get("scope", "key")).toBe("1");
    await expect.poll(ids).toEqual(["a"]);
  });

  test("holds its writes when the replica is promoted, and goes on once that has stopped", async () => {
    const { master, replica } = await own(startReplicated());
    const state = await openState({ url: master.url, ...HASTY });
    await replica.cli("replicaof", "no", "one");
    await expect(state.set("scope", "key", "1")).rejects.toThrow("no failover is under way");
    await replica.kill();
    await expect.poll(() => increment(state)).toBeDefined();
    expect(standing(state)).toMatch(/^unknown: Writes reach 0 of 1 replicas/);
  });

  test("loses nothing in a FAILOVER, and is not read once it is a replica", async () => {
    const { master, replica } = await own(startReplicated());
    const state = await openState({ url: master.url, ...HASTY });
    await increment(state);
    await master.cli("failover");
    await untilReplica(master);
    expect((await increment(await openState({ url: replica.url }))).after).toBe('{"n":2}');
    for (let tries = 0; tries < 3; tries++) await expect(state.get("scope", "count")).rejects.toThrow("Redis at");
  });

  test("never waits while it is alone or a replica makes its first copy, and waits from then on", async () => {
    const master = await ownRedis("user peer on >peer ~* &* +@all", "repl-diskless-sync-delay 1000");
    const state = await openState({ url: master.url });
    await increment(state);
    const starting = own(startReplica(master));
    await expect.poll(() => master.cli("info", "replication")).toContain("state=wait_bgsave");
    await increment(state);
    await untilStanding(state, /^unknown: Writes reach 0 of/);
    await increment(state);
    await master.cli("config", "set", "repl-diskless-sync-delay", 0);
    const replica = await starting;
    await increment(state);
    expect(standing(state)).toMatch(SAFE);
    expect(await replica.cli("hvals", "iii:{state}:values")).toBe('{"n":4}');
  });
});
