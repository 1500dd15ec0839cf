import { once } from "node:events";
import { createRequire } from "node:module";
import { connect as connectTcp, createServer } from "node:net";
import { pipeline } from "node:stream";
import { describe, expect, onTestFinished, test } from "vitest";
import { BIN } from "../../test-support/engine-process.mjs";
import { reservePort } from "../../test-support/ports.ts";
import { hasRedis } from "../../test-support/redis.ts";
import { hasReleased, releasedBin, releasedFile } from "../../test-support/released.ts";
import { BACKENDS, useBackend } from "../backends/backends.ts";
import { connect } from "../support/clients.ts";
import { engineForTest, nodeForTest } from "../support/processes.ts";
import { atOnce, gate, range } from "../support/steps.ts";

/** A load balancer with no health checks, which gives each connection to the next engine. */
async function balancerOf(engines) {
  let turn = 0;
  const server = createServer((socket) => {
    pipeline(socket, connectTcp(engines[turn++ % engines.length].port, "127.0.0.1"), socket, () => {});
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return { url: `ws://127.0.0.1:${server.address().port}` };
}

/** Appends numbers to one key, ten at a time, while every engine restarts. Each must be stored once, in order. */
async function expectWritesThroughRestarts(engines, { set, update, get }, restart = (engine) => engine.restart()) {
  await set("s", "log", { list: [] });
  const flows = () => expect.poll(() => count).toBeGreaterThan(count + 20);
  let [count, isWriting] = [0, true];
  const writing = (async () => {
    while (isWriting) await atOnce(10, () => update("s", "log", [{ type: "append", path: "list", value: count++ }]));
  })();
  const restarting = (async () => {
    for (const engine of engines) {
      await flows();
      await restart(engine, flows);
    }
  })();
  await Promise.race([writing, restarting]).finally(() => (isWriting = false));
  await Promise.all([writing, restarting]);
  expect((await get("s", "log")).list).toEqual(range(count));
}

describe.runIf(hasRedis)("a rolling restart fails no write", () => {
  const backend = useBackend(BACKENDS.redis);

  test("through one URL behind a load balancer", async () => {
    const engines = await backend.engines(2);
    await expectWritesThroughRestarts(engines, connect(await balancerOf(engines)));
  });

  test.runIf(hasReleased)("of today's SDK on released engines that have a handler to wait for", async () => {
    const adapter = { name: "redis", config: { redis_url: backend.servers.redis.url } };
    const [config, bin] = [{ workers: [{ name: "iii-state", config: { adapter } }] }, await releasedBin()];
    const engines = await atOnce(2, () => engineForTest({ config, bin }));
    const errors = [];
    const client = connect({ url: engines.map(({ url }) => url) }, { onError: (error) => errors.push(error) });
    // An idle one would close at once, and leave the outcome of the calls on their way unknown.
    await expectWritesThroughRestarts(engines, client, async (engine, flows) => {
      const [{ record, call }, finishing] = [connect(engine), gate()];
      const runs = record("hold", () => finishing.opened);
      const held = call("hold");
      await expect.poll(() => runs.length).toBe(1);
      const restarted = engine.restart();
      await engine.run.prints("Shutting down");
      await flows();
      finishing.open();
      await Promise.all([held, restarted]);
    });
    expect(errors).toEqual([]);
  });
});

test.runIf(hasReleased)("the released SDK finishes its handler in a shutdown, and returns after it", async () => {
  // An import would give it today's protocol package.
  const { registerWorker } = createRequire(import.meta.url)(await releasedFile("packages/sdk/dist/index.js"));
  const engine = await engineForTest({ config: { shutdown_timeout_ms: 3_600_000 } });
  const [worker, caller, finishing] = [connect(engine, {}, registerWorker), connect(engine), gate()];
  const runs = worker.record("work", (value) => finishing.opened.then(() => worker.set("s", "k", value)));
  await worker.registered();
  const first = caller.call("work", 1);
  await expect.poll(() => runs).toEqual([1]);
  const restarted = engine.restart();
  await engine.run.prints("Shutting down");
  finishing.open();
  await Promise.all([first, restarted]);
  expect(await caller.call("work", 2)).toMatchObject({ old_value: 1 });
});

test("a command uses whichever engine of its list answers, and names them all if none does", async () => {
  const engine = await engineForTest();
  const down = `ws://127.0.0.1:${await reservePort()}`;
  const status = () => nodeForTest([BIN, "status"], { env: { III_URL: `${down},${engine.url}` } }).ended;
  expect(await status()).toMatchObject({ code: 0 });
  await engine.terminate();
  const { code, stderr } = await status();
  expect([code, stderr.includes(down), stderr.includes(engine.url)]).toEqual([5, true, true]);
});
