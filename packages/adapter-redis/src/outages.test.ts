import { setTimeout as sleep } from "node:timers/promises";
import { silentLogger } from "@iii-ts/core";
import { describe, expect, test } from "vitest";
import { hasRedis } from "../../../test-support/redis.ts";
import {
  consume,
  DONE,
  increment,
  job,
  openQueue,
  openState,
  ownRedis,
  QUEUE,
} from "../../../test-support/redis-adapters.ts";

const LONG_ENOUGH = { call_timeout_ms: "30s" };

describe.skipIf(!hasRedis)("when Redis is away", () => {
  test("calls fail as not applied, and work resumes after a restart", async () => {
    const redis = await ownRedis();
    const settings = { url: redis.url, call_timeout_ms: 1000, lease_ms: "1h" };
    const [queue, state] = await Promise.all([openQueue(settings), openState(settings)]);
    const { ids } = await consume(await openQueue(settings), { outcome: DONE });
    await redis.kill();
    // The first call may have gone down a link that was not yet known to be dead.
    await expect(queue.inspect.stats(QUEUE)).rejects.toThrow(`Redis at ${redis.url}`);
    const calls = [queue.enqueue([job("refused")]), state.set("scope", "key", "1")];
    expect((await Promise.allSettled(calls)).map(({ reason }) => reason.code)).toEqual(["NOT_APPLIED", "NOT_APPLIED"]);
    await redis.start();
    await expect.poll(() => state.get("scope", "key")).toBeUndefined();
    await expect.poll(() => queue.enqueue([job("later")])).toEqual(["later"]);
    await expect.poll(ids).toEqual(["later"]);
  });

  test("a restart under load loses, doubles and reorders nothing", async () => {
    const redis = await ownRedis();
    const settings = { url: redis.url, ...LONG_ENOUGH };
    const [queue, state] = await Promise.all([openQueue(settings), openState(settings)]);
    const { ids } = await consume(queue, { outcome: DONE });
    const sent = [];
    let isRestarting = true;
    const load = (async () => {
      while (isRestarting) {
        sent.push(`j${sent.length}`);
        await Promise.all([queue.enqueue([job(sent.at(-1), { group: "g" })]), increment(state)]);
      }
    })();
    for (let restarts = 0; restarts < 3; restarts++) {
      const before = sent.length;
      await expect.poll(() => sent.length).toBeGreaterThan(before + 10);
      await redis.kill();
      await redis.start();
    }
    isRestarting = false;
    await load;
    await expect.poll(ids).toEqual(sent);
    expect(await state.get("scope", "count")).toBe(`{"n":${sent.length}}`);
  });

  test("a write that timed out never applies afterwards", async () => {
    const redis = await ownRedis();
    const queue = await openQueue({ url: redis.url, call_timeout_ms: 1000 });
    await expect.poll(() => queue.enqueue([job("early")])).toEqual(["early"]);
    redis.pause();
    await expect(queue.enqueue([job("late")])).rejects.toMatchObject({ code: "OUTCOME_UNKNOWN" });
    redis.resume();
    await expect.poll(() => queue.inspect.stats(QUEUE)).toMatchObject({ waiting: 1 });
    expect(await queue.control.get(QUEUE, "late")).toBeUndefined();
  });

  test("engines keep their running jobs through an outage longer than a lease", async () => {
    const redis = await ownRedis();
    const settings = { url: redis.url, lease_ms: 2000, ...LONG_ENOUGH };
    const queues = await Promise.all([openQueue(settings), openQueue(settings)]);
    const consumers = await Promise.all(queues.map((queue) => consume(queue, { jobs: 1 })));
    await queues[0].enqueue([job("a"), job("b")]);
    await expect.poll(() => consumers.flatMap(({ ids }) => ids()).sort()).toEqual(["a", "b"]);
    await redis.kill();
    await sleep(settings.lease_ms + 100);
    await redis.start();
    const keep = { result: "1", until: Date.now() + 3_600_000 };
    for (const { deliveries, consumer } of consumers) {
      deliveries[0].answer({ type: "done", keep });
      await consumer.close();
    }
    for (const id of ["a", "b"]) {
      expect(await queues[0].control.get(QUEUE, id)).toMatchObject({ status: "done", interruptions: 0 });
    }
  });

  test("the first engine back does not end a subscription that a slower one still consumes", async () => {
    const redis = await ownRedis();
    const inbox = { topic: "news", subscription: "mail" };
    const first = await openQueue({ url: redis.url, ...LONG_ENOUGH });
    const slower = await openQueue({ url: redis.url, lease_ms: 100 });
    await consume(slower, { inbox });
    await redis.kill();
    await slower.destroy();
    await sleep(100);
    await Promise.all([first.unsubscribe(inbox), redis.start()]);
    expect(await first.inspect.stats(inbox)).toMatchObject({ collecting: true });
  });

  test("a server that comes back empty is reported, and marked as the same store", async () => {
    const redis = await ownRedis("appendonly no");
    const errors = [];
    await openQueue({ url: redis.url }, { log: { ...silentLogger, error: (_, message) => errors.push(message) } });
    const marks = async () => (await redis.cli("hgetall", "iii:{meta}:format")).split("\n").sort();
    const before = await marks();
    await redis.kill();
    await redis.start();
    await expect.poll(marks).toEqual(before);
    expect(errors).toEqual([expect.stringContaining("came back without its data")]);
  });

  test("closing fails the calls that wait for it", async () => {
    const redis = await ownRedis();
    const queue = await openQueue({ url: redis.url, ...LONG_ENOUGH });
    await redis.kill();
    await Promise.all([expect(queue.enqueue([job()])).rejects.toThrow("was closed"), queue.destroy()]);
  });
});

describe.skipIf(!hasRedis)("on a troubled server", () => {
  test("a flushed script cache goes unnoticed", async () => {
    const redis = await ownRedis();
    const state = await openState({ url: redis.url });
    for (let n = 1; n <= 2; n++) {
      await redis.cli("script", "flush");
      expect((await increment(state)).after).toBe(`{"n":${n}}`);
    }
  });

  test("a full server refuses new data, and can still be started on, read and drained", async () => {
    const redis = await ownRedis();
    const settings = { url: redis.url };
    await (await openQueue(settings)).enqueue([job("a"), job("b")]);
    await (await openState(settings)).set("scope", "key", "1");
    await redis.cli("config", "set", "maxmemory", 1);
    const [queue, state] = await Promise.all([openQueue(settings), openState(settings)]);
    const refusal = { code: "NOT_APPLIED", message: expect.stringContaining("maxmemory") };
    await expect(queue.enqueue([job("c")])).rejects.toMatchObject(refusal);
    await expect(state.set("scope", "other", "1")).rejects.toMatchObject(refusal);
    expect(await state.delete("scope", "key")).toEqual({ before: "1", after: undefined });
    const { ids } = await consume(queue, { outcome: DONE });
    await expect.poll(() => queue.inspect.stats(QUEUE)).toMatchObject({ waiting: 0, running: 0 });
    await redis.cli("config", "set", "maxmemory", 0);
    await queue.enqueue([job("d")]);
    await expect.poll(ids).toEqual(["a", "b", "d"]);
  });
});
