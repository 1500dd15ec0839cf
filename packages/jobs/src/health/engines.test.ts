import "@iii-ts/adapter-redis";
import { systemClock } from "@iii-ts/core";
import { deferred } from "@iii-ts/core/protocol";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { enqueue } from "../../../../test-support/embedded-engine.ts";
import { member, redisAdapter, SOON, sharedRedis } from "../../../../test-support/fleet.ts";
import { hasRedis, startRedis } from "../../../../test-support/redis.ts";
import { fail, hang } from "../../../../test-support/test-engine.ts";
import { producerOf } from "../producer.ts";
import { jobReportsOf } from "./job-report.ts";

const times = (count, work) => Promise.all(Array.from({ length: count }, (_, n) => work(n)));
const blindSpots = async ({ overview }) => (await overview()).verdict.blind_spots.map(({ code }) => code);

describe.skipIf(!hasRedis)("with two engines", () => {
  const redis = sharedRedis();

  /** `a` is for the workers. `agreeOn` waits until both give the same overview, with this verdict and inbox. */
  async function pair(options) {
    const adapter = redisAdapter(redis);
    const [a, b] = [await member(adapter, adapter, options), await member(adapter, adapter, options)];
    const timeless = async ({ overview }) => {
      const { verdict, inboxes } = await overview();
      return { verdict, inboxes: inboxes.map(({ idle_ms, ...inbox }) => inbox) };
    };
    const agreeOn = (state, name, inbox) =>
      expect
        .poll(async () => {
          const [ofA, ofB] = await Promise.all([timeless(a), timeless(b)]);
          expect(ofB).toEqual(ofA);
          return { state: ofB.verdict.state, inbox: ofB.inboxes.find((each) => each.name === name) };
        }, SOON)
        .toMatchObject({ state, inbox });
    return { a, b, agreeOn };
  }

  test("the one without workers sees a backlog drain, fail and lack a function as the other does", async () => {
    const { a, b, agreeOn } = await pair();
    const gate = deferred();
    a.worker().record("f", (n) => gate.promise.then(() => n >= 100 && fail("RETRY_AFTER 300000: busy")));
    await times(100, (n) => enqueue(b.engine, "q", "f", n));
    await agreeOn("healthy", "q", { running: 10, waiting: 90, state: "served", faults: [] });

    await times(50, (n) => enqueue(b.engine, "q", "absent", n));
    await agreeOn("stuck", "q", { running: 10, faults: [{ code: "no_worker", function_id: "absent", waiting: 50 }] });
    gate.resolve();
    await agreeOn("stuck", "q", { running: 0, waiting: 50 });
    await b.call("iii::queue::purge", { queue: "q" });
    const attempts = { done: 100, retry: 0 };
    await agreeOn("healthy", "q", { state: "served", attempts, attempts_by_engine: { [a.engine.local.id]: attempts } });

    await times(30, (n) => enqueue(b.engine, "q", "f", 100 + n));
    await enqueue(b.engine, "q", "nobody", 1, { delay_ms: 86_400_000 });
    const faults = [{ code: "no_worker", function_id: "nobody", delayed: 1 }, { label: "Failing" }];
    await agreeOn("warning", "q", { delayed: 31, faults });
  });

  test("both name the function that a subscriber lacks, and tell when it is only on the other engine", async () => {
    const { a, b, agreeOn } = await pair();
    const holder = a.worker();
    holder.bind("durable:subscriber", "audti", { topic: "orders" });
    await holder.publish("orders", 1);
    await agreeOn("stuck", "orders", { served: false, removable: false, missing_function: "audti" });
    b.worker().record("audti");
    await agreeOn("stuck", "orders", { faults: [{ reason: "apart" }] });
    await holder.iii.shutdown();
    await agreeOn("stuck", "orders", { removable: true, faults: [{ reason: "replaced" }] });
  });

  test("a worker that arrives on one while the other counts the jobs is not called absent", async () => {
    const { a, b } = await pair();
    await enqueue(b.engine, "q", "f", 1, { delay_ms: 3_600_000 });
    const { inspect } = b.engine.backends.find(({ kind }) => kind === "queue").adapter;
    const arrived = deferred();
    const { stats } = inspect;
    const counting = vi.spyOn(inspect, "stats").mockImplementation(async (inbox) => {
      if (inbox.queue === "q") await arrived.promise;
      return stats.call(inspect, inbox);
    });
    const overview = b.overview();
    await expect.poll(() => counting, SOON).toHaveBeenCalledWith({ queue: "q" });
    a.worker().record("f");
    await expect.poll(async () => (await jobReportsOf(b.engine)()).others[0].report?.functions, SOON).toContain("f");
    arrived.resolve();
    expect((await overview).verdict.state).toBe("healthy");
  });

  test("old dead letters that one redrives are not behind on either", async () => {
    const { a, b, agreeOn } = await pair();
    const holder = a.worker();
    const runs = holder.record("f", () => (runs.length <= 3 ? fail("NO_RETRY: no") : hang()));
    holder.bind("durable:subscriber", "f", { topic: "t", queue_config: { concurrency: 1 } });
    await agreeOn("healthy", "t", { served: true });
    const old = (n) => ({ to: { topic: "t" }, id: `old${n}`, body: "1", enqueuedAt: Date.now() - 6 * 60_000 });
    await producerOf(a.engine).submit([1, 2, 3].map(old));
    await agreeOn("stuck", "t", { dead: 3 });
    await b.call("iii::queue::redrive", { queue: "t" });
    await agreeOn("healthy", "t", { waiting: 2, behind: false });
  });

  test("outcomes on an engine whose clock is wrong count as recent", async () => {
    const adapter = redisAdapter(redis);
    const clock = { now: () => Date.now() - 3_600_000, after: (...args) => systemClock.after(...args) };
    const [late, b] = [await member(adapter, adapter, { clock }), await member(adapter)];
    late.worker().record("f");
    await enqueue(late.engine, "q", "f", 1);
    await expect.poll(() => b.inbox("q"), SOON).toMatchObject({ state: "served", waiting: 0, attempts: { done: 1 } });
  });

  test("engines that share queues but no state say unknown, and neither blames a worker that may be there", async () => {
    const queues = redisAdapter(redis);
    const [a, b] = [await member("memory", queues), await member("memory", queues)];
    a.worker().record("f");
    await enqueue(b.engine, "q", "f", 1, { delay_ms: 3_600_000 });
    await expect.poll(() => b.inbox("q"), SOON).toMatchObject({ state: "unknown", faults: [] });
    for (const each of [a, b]) {
      expect((await each.overview()).verdict).toMatchObject({
        state: "unknown",
        blind_spots: [{ code: "unlisted_engine" }],
      });
    }
    await a.engine.shutdown();
    await expect.poll(() => b.inbox("q"), SOON).toMatchObject({ faults: [{ code: "no_worker" }] });
  });

  test("engines that share state but not queues say so, and a worker on one does not serve the other's", async () => {
    const state = redisAdapter(redis);
    const [a, b] = [await member(state, "memory"), await member(state, "memory")];
    a.worker().record("f");
    await enqueue(b.engine, "q", "f", 1);
    await expect.poll(() => blindSpots(a), SOON).toEqual(["separate_backend"]);
    await expect
      .poll(async () => (await b.call("engine::functions::list", { prefix: "f" })).functions, SOON)
      .toHaveLength(1);
    expect((await b.overview()).verdict.state).toBe("stuck");
  });

  test("a queue backend that is down has no counts, and is not called healthy", async () => {
    const [state, broker] = [redisAdapter(redis), await startRedis()];
    onTestFinished(() => broker.stop());
    const queues = redisAdapter(broker, { call_timeout_ms: 300 });
    const [a] = [await member(state, queues), await member(state, queues)];
    await enqueue(a.engine, "q", "absent", 1);
    await broker.kill();
    await expect.poll(() => blindSpots(a), SOON).toEqual(["unreachable", "unreachable_elsewhere"]);
    expect(await a.inbox("q")).toMatchObject({ state: "unknown", waiting: undefined, dead: undefined });
    await broker.start();
    await expect.poll(async () => (await a.overview()).verdict.state, SOON).toBe("stuck");
  });
});
