import "@iii-ts/adapter-redis";
import { systemClock } from "@iii-ts/core";
import { expect, onTestFinished, test } from "vitest";
import { engineWith, enqueue, recorded } from "../../../../test-support/embedded-engine.ts";
import { hasRedis, startRedis } from "../../../../test-support/redis.ts";
import { httpGet, scrape } from "../../../../test-support/scrape.ts";
import { rawClient } from "../../../worker-manager/test-support/raw-client.ts";

/** Its clock tells the time that the test sets. */
async function scrapedEngine(queue = {}) {
  const time = { now: Date.now() };
  const engine = await engineWith(
    {
      "iii-state": { adapter: "memory" },
      "iii-queue": { adapter: "memory", ...queue },
      "iii-worker-manager": { port: 0 },
    },
    { clock: { ...systemClock, now: () => time.now } },
  );
  const [url] = engine.addresses;
  return { engine, url, time, metrics: () => scrape(url) };
}

test("a backlog shows its depth and age, then its attempts, dead letters and wait", async () => {
  const { engine, url, time, metrics } = await scrapedEngine({ queue_configs: { mail: { max_retries: 1 } } });
  await rawClient(url);
  await enqueue(engine, "mail", "send", "good");
  time.now += 20_000;
  await enqueue(engine, "mail", "send", "bad");
  await enqueue(engine, "mail", "send", "later", { delay_ms: 3_600_000 });
  time.now += 2000;
  expect(await metrics()).toMatchObject({
    'iii_queue_depth{kind="queue",queue="mail",status="waiting"}': 2,
    'iii_queue_depth{kind="queue",queue="mail",status="delayed"}': 1,
    'iii_oldest_job_age_seconds{kind="queue",queue="mail"}': 22,
    'iii_commit_seconds_count{backend="queue",adapter="memory"}': 3,
    iii_connected_workers: 1,
    iii_counts_complete: 1,
    process_resident_memory_bytes: expect.any(Number),
  });

  recorded(engine, "send", (payload) => (payload === "bad" ? Promise.reject(new Error("boom")) : undefined));
  await expect.poll(metrics).toMatchObject({
    'iii_attempts_total{kind="queue",queue="mail",outcome="done"}': 1,
    'iii_attempts_total{kind="queue",queue="mail",outcome="dead"}': 1,
    'iii_dead_letters{kind="queue",queue="mail"}': 1,
    'iii_oldest_job_age_seconds{kind="queue",queue="mail"}': 0,
    'iii_queue_wait_seconds_bucket{le="1"}': 0,
    'iii_queue_wait_seconds_bucket{le="2.5"}': 1,
    'iii_queue_wait_seconds_bucket{le="60"}': 2,
    'iii_queue_wait_seconds_bucket{le="+Inf"}': 2,
    iii_queue_wait_seconds_sum: 24,
  });
});

test("trigger lag runs from the write to the first delivery", async () => {
  const { engine, time, metrics } = await scrapedEngine();
  await engine.registerTrigger({ type: "state", function_id: "changed", config: { scope: "s" } });
  await engine.call("state::set", { scope: "s", key: "k", value: 1 });
  time.now += 3000;
  recorded(engine, "changed");
  await expect.poll(metrics).toMatchObject({
    'iii_attempts_total{kind="state",queue="state:changed",function="changed",outcome="done"}': 1,
    'iii_trigger_lag_seconds_count{kind="state"}': 1,
    'iii_trigger_lag_seconds_sum{kind="state"}': 3,
    'iii_trigger_lag_seconds_count{kind="topic"}': 0,
  });
});

test("series are bounded however many queues there are, and no job goes uncounted", async () => {
  const { engine, metrics } = await scrapedEngine();
  const fill = (from) => Promise.all(Array.from({ length: 300 }, (_, n) => enqueue(engine, `q${from + n}`, "f", n)));
  const own = async () => Object.entries(await metrics()).filter(([series]) => series.startsWith("iii_"));
  await fill(0);
  const before = await own();
  await fill(300);
  const after = await own();
  expect(after.map(([series]) => series).sort()).toEqual(before.map(([series]) => series).sort());
  const waiting = after.filter(([series]) => series.includes('status="waiting"'));
  expect([waiting.length, waiting.reduce((sum, [, count]) => sum + count, 0)]).toEqual([101, 600]);
});

test("a name stays inside its label", async () => {
  const { engine, metrics } = await scrapedEngine();
  await enqueue(engine, 'a\\"} 1\niii_ready 7', "f", 1);
  const series = String.raw`iii_queue_depth{kind="queue",queue="a\\\"} 1\niii_ready 7",status="waiting"}`;
  expect(await metrics()).toMatchObject({ [series]: 1, iii_ready: 1 });
});

test.runIf(hasRedis)("with the queue's backend down, the rest is reported and nothing is guessed", async () => {
  const redis = await startRedis();
  onTestFinished(redis.stop);
  const adapter = { name: "redis", config: { redis_url: redis.url, call_timeout_ms: 1000 } };
  const { engine, url, metrics } = await scrapedEngine({ adapter });
  await enqueue(engine, "mail", "send", 1);
  await redis.kill();
  void engine.call("state::transaction", { enqueue: [{ queue: "mail", function_id: "send", data: 2 }] });

  const [during, readiness] = await Promise.all([metrics(), httpGet(url, "/readyz")]);
  expect(during).toMatchObject({
    'iii_backend_up{backend="queue",adapter="redis"}': 0,
    'iii_backend_up{backend="state",adapter="memory"}': 1,
    iii_counts_complete: 0,
    iii_ready: 0,
    iii_relay_depth: 1,
  });
  expect(Object.keys(during).filter((series) => series.startsWith("iii_queue_depth"))).toEqual([]);
  expect(readiness).toEqual({ status: 503, body: "backend unreachable\n" });
  expect((await httpGet(url, "/healthz")).status).toBe(200);

  await redis.start();
  await expect.poll(metrics).toMatchObject({ iii_ready: 1, iii_counts_complete: 1 });
});

test("each metric has help, and a suffix that fits its type", async () => {
  const { url } = await scrapedEngine();
  const text = await (await fetch(new URL("/metrics", url.replace("ws", "http")))).text();
  const types = [...text.matchAll(/^# TYPE (\S+) (\S+)$/gm)];
  expect(types.length).toBeGreaterThan(20);
  expect(text.match(/^# HELP \S+ \S/gm)).toHaveLength(types.length);
  const misnamed = types.filter(
    ([, name, type]) => (type === "counter") !== name.endsWith("_total") || /_(sum|count|bucket)$/.test(name),
  );
  expect(misnamed.map(([line]) => line)).toEqual([]);
});
