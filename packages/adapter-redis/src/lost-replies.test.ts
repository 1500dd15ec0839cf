import { connect } from "node:net";
import { describe, expect, onTestFinished, test } from "vitest";
import { hasRedis } from "../../../test-support/redis.ts";
import {
  consume,
  DONE,
  increment,
  job,
  openQueue,
  openState,
  ownRedis,
  proxyTo,
  QUEUE,
} from "../../../test-support/redis-adapters.ts";

/** An adapter behind a proxy, on a server that has the scripts. `cutReplyTo` tells whether the cut has happened. */
async function behindProxy(open, settings = {}) {
  const redis = await ownRedis();
  await (await openState({ url: redis.url })).set("scope", "loads the scripts", "1");
  const proxy = await proxyTo(redis);
  const adapter = await open({ url: proxy.url, ...settings });
  function cutReplyTo(operation) {
    const cut = { request: undefined };
    proxy.cutReply((bytes) => {
      if (bytes.includes(`["${operation}",`)) cut.request = bytes;
      return cut.request !== undefined;
    });
    return cut;
  }
  return { redis, proxy, adapter, cutReplyTo };
}

describe.skipIf(!hasRedis)("when a reply is lost", () => {
  test("an increment applies once and succeeds", async () => {
    const { adapter, cutReplyTo } = await behindProxy(openState);
    for (let n = 1; n <= 3; n++) {
      const cut = cutReplyTo("commit");
      expect((await increment(adapter)).after).toBe(`{"n":${n}}`);
      expect(cut.request).toBeDefined();
    }
    expect(await adapter.get("scope", "count")).toBe('{"n":3}');
  });

  test("jobs run once and in call order, even if another engine finishes them before the resend", async () => {
    const { redis, adapter, cutReplyTo } = await behindProxy(openQueue);
    const { ids } = await consume(await openQueue({ url: redis.url }), { outcome: DONE });
    const cut = cutReplyTo("enqueue");
    const first = adapter.enqueue([job("a", { dedupKey: "k" }), job("twin", { dedupKey: "k" })]);
    await expect.poll(() => cut.request).toBeDefined();
    expect(await Promise.all([first, adapter.enqueue([job("b")])])).toEqual([["a", "a"], ["b"]]);
    await expect.poll(ids).toEqual(["a", "b"]);
  });

  test("a claim strands nothing, and costs neither an interruption nor a place in the rate limit", async () => {
    const { adapter, cutReplyTo } = await behindProxy(openQueue, { lease_ms: "1h" });
    await adapter.enqueue([job("a"), job("b")]);
    const received = [];
    const deliver = async (delivered) => received.push(delivered) && DONE;
    const consumer = await adapter.subscribe(QUEUE, deliver, { rateLimit: { max: 2, perMs: 3_600_000 } });
    const cut = cutReplyTo("exchange");
    consumer.want({ jobs: 10, bytes: 1000 });
    await expect.poll(() => received).toMatchObject(["a", "b"].map((id) => ({ id, interruptions: 0, attempts: 0 })));
    expect(cut.request).toBeDefined();
  });

  test("a failed attempt counts once, and the jobs in hand stay held", async () => {
    const { adapter, cutReplyTo } = await behindProxy(openQueue);
    await adapter.enqueue([job("fails"), job("held")]);
    const { deliveries, ids } = await consume(adapter);
    await expect.poll(ids).toEqual(["fails", "held"]);
    const cut = cutReplyTo("exchange");
    deliveries[0].answer({ type: "retry", at: 0, error: '"no"' });
    await expect.poll(ids).toEqual(["fails", "held", "fails"]);
    expect(cut.request).toBeDefined();
    expect(deliveries[2]).toMatchObject({ attempts: 1, interruptions: 0 });
    expect(await adapter.inspect.stats(QUEUE)).toMatchObject({ running: 2, waiting: 0 });
  });

  test("an operator's call gives its first result", async () => {
    const { adapter, cutReplyTo } = await behindProxy(openQueue);
    await adapter.enqueue([job("a"), job("b"), job("c")]);
    const cut = cutReplyTo("cancel");
    const results = await Promise.all([adapter.control.cancel(QUEUE, "a"), adapter.control.purge(QUEUE)]);
    expect(results).toEqual([true, 2]);
    expect(cut.request).toBeDefined();
  });

  test("a copy of the request that turns up after newer writes changes nothing", async () => {
    const { redis, adapter, cutReplyTo } = await behindProxy(openQueue);
    const cut = cutReplyTo("enqueue");
    await adapter.enqueue([job("a")]);
    await adapter.control.cancel(QUEUE, "a");
    const socket = connect(redis.port, "127.0.0.1");
    onTestFinished(() => socket.destroy());
    socket.write(cut.request);
    expect(String(await new Promise((resolve) => socket.once("data", resolve)))).toMatch(/^\*1\r\n:\d+/);
    expect(await adapter.control.get(QUEUE, "a")).toBeUndefined();
  });

  test("a half-open link is replaced, for calls and for wake-ups", async () => {
    const { redis, proxy, adapter } = await behindProxy(openQueue, { call_timeout_ms: 2000, lease_ms: "1h" });
    const { ids } = await consume(adapter, { outcome: DONE });
    await adapter.inspect.stats(QUEUE);
    proxy.freeze();
    await (await openQueue({ url: redis.url })).enqueue([job("a")]);
    await expect.poll(ids).toEqual(["a"]);
  });
});
