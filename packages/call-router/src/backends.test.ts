import "@iii-ts/adapter-postgres";
import "@iii-ts/adapter-redis";
import { ignore, MIB } from "@iii-ts/core/protocol";
import { describe, expect, onTestFinished, test } from "vitest";
import { engineWith } from "../../../test-support/embedded-engine.ts";
import { hasPgbouncer, hasPostgres, startPgbouncer, startPostgres } from "../../../test-support/postgres.ts";
import { hasRedis } from "../../../test-support/redis.ts";
import { ownRedis, proxyTo } from "../../../test-support/redis-adapters.ts";
import { startCluster, startSentinel } from "../../../test-support/redis-deployments.ts";
import { range, workerOn } from "../test-support/deployment.ts";

async function own(starting) {
  const server = await starting;
  onTestFinished(() => server.stop());
  return server;
}

const ownPostgres = () => own(startPostgres({ config: ["fsync = off"] }));

/** Two engines whose configs say nothing about calls. */
async function engines(name, config, more = {}) {
  const start = async () => {
    const warnings = [];
    const warn = (fields, message) => warnings.push({ ...fields, message });
    const workers = { "iii-state": { adapter: { name, config }, ...more }, "iii-worker-manager": { port: 0 } };
    const engine = await engineWith(
      { ...workers, "iii-queue": { adapter: { name, config } } },
      { log: { debug: ignore, info: ignore, warn, error: warn } },
    );
    return { engine, warnings };
  };
  return [await start(), await start()];
}

/** Checks that calls cross, and that a burst which meets `fault` runs once and in order. */
async function expectCallsToCross([near, far], fault = async () => {}) {
  const seen = [];
  await workerOn(far, { echo: (payload) => payload, note: (n) => seen.push(n) - 1 });
  const large = "é".repeat(2 * MIB);
  expect((await near.engine.call("echo", large)) === large).toBe(true);
  const send = (n) => near.engine.call("note", n);
  const before = range(100).map(send);
  await fault();
  expect(await Promise.all([...before, ...range(200).slice(100).map(send)])).toEqual(range(200));
  expect(seen).toEqual(range(200));
}

async function expectToServeAloneAndSayWhy([near, far], remedy) {
  await workerOn(far, { echo: (payload) => payload });
  expect(await far.engine.call("echo", 1)).toBe(1);
  expect(far.warnings).toContainEqual({
    message: "Calls cannot cross to other engines",
    error: expect.stringContaining(remedy),
  });
  await expect(near.engine.call("echo", 1)).rejects.toMatchObject({ code: "function_not_found" });
  const problems = async () => (await near.engine.call("engine::status", {})).engines.map(({ problem }) => problem);
  await expect.poll(problems).toEqual(Array(2).fill(expect.stringContaining(remedy)));
}

describe.skipIf(!hasRedis)("on Redis, calls cross", () => {
  test("though every connection is cut", async () => {
    const proxy = await proxyTo(await ownRedis());
    await expectCallsToCross(await engines("redis", { redis_url: proxy.url }), async () => proxy.cut());
  });

  test("through a failover of Sentinel", async () => {
    const { settings, master } = await own(startSentinel());
    await expectCallsToCross(await engines("redis", settings), master.kill);
  });

  test("on a cluster, with shards", async () => {
    await expectCallsToCross(await engines("redis", (await own(startCluster())).settings, { shards: 3 }));
  });

  test("and so do conditions, for which events wait", async () => {
    const [near, far] = await engines("redis", { redis_url: (await ownRedis()).url });
    const events = [];
    const worker = await workerOn(near, { changed: (event) => void events.push(event.new_value) });
    const config = { scope: "s", condition_function_id: "is-even" };
    worker.registerTrigger({ type: "state", function_id: "changed", config });
    for (const value of range(5))
      await worker.trigger({ function_id: "state::set", payload: { scope: "s", key: "k", value } });
    await workerOn(far, { "is-even": (event) => event.new_value % 2 === 0 });
    await expect.poll(() => events).toEqual([0, 2, 4]);
  });

  test("once an ACL that blocked them allows it", async () => {
    const redis = await ownRedis("user app on >secret ~* &* +@all -publish");
    const pair = await engines("redis", { redis_url: redis.url, username: "app", password: "secret" });
    await expectToServeAloneAndSayWhy(pair, "needs PUBLISH");
    await redis.cli("acl", "setuser", "app", "+publish");
    await expect.poll(() => pair[0].engine.call("echo", 2).catch(ignore), { interval: 100 }).toBe(2);
  });
});

describe.skipIf(!hasPostgres)("on Postgres, calls cross", () => {
  test("through a restart of the server", async () => {
    const postgres = await ownPostgres();
    const restart = () => postgres.kill().then(postgres.start);
    await expectCallsToCross(await engines("postgres", { postgres_url: postgres.url }), restart);
  });

  test.skipIf(!hasPgbouncer)("behind a pooler, but only with listen_url", async () => {
    const postgres = await ownPostgres();
    const { url } = await own(startPgbouncer(postgres));
    await expectCallsToCross(await engines("postgres", { postgres_url: url, listen_url: postgres.url }));
    await expectToServeAloneAndSayWhy(await engines("postgres", { postgres_url: url, schema: "other" }), "listen_url");
  });
});
