import "@iii-ts/adapter-redis";
import { describe, expect, test } from "vitest";
import { engineWith, enqueue, recorded } from "../../../../test-support/embedded-engine.ts";
import { hasRedis } from "../../../../test-support/redis.ts";
import { ownRedis } from "../../../../test-support/redis-adapters.ts";

const QUEUES = { q: {}, cancelled: {}, purged: {}, run: {} };

async function engineOnRedis() {
  const redis = await ownRedis();
  const adapter = { name: "redis", config: { redis_url: redis.url } };
  const start = () => engineWith({ "iii-state": { adapter }, "iii-queue": { adapter, queue_configs: QUEUES } });
  const engine = await start();
  const state = (name, key, more = {}) => engine.call(`state::${name}`, { scope: "s", key, ...more });
  for (const key of ["a", "b", "c"]) await state("set", key, { value: key });
  return { engine, start, state, fill: () => redis.cli("config", "set", "maxmemory", 1) };
}

const outcomes = async (calls) => (await Promise.allSettled(calls)).map((call) => call.reason?.reason ?? call.value);

describe.skipIf(!hasRedis)("on a Redis at maxmemory", () => {
  test("triggers register, and deletes go on and fire them", async () => {
    const { engine, state, fill } = await engineOnRedis();
    const events = recorded(engine, "audit");
    const trigger = { type: "state", function_id: "audit", config: { scope: "s" } };
    await engine.registerTrigger(trigger);
    await fill();
    void engine.registerTrigger(trigger);
    void engine.registerTrigger({ type: "state", function_id: "audit", config: { scope: "other" } });
    expect(await state("delete", "a")).toBe("a");
    await expect.poll(() => events).toMatchObject([{ event_type: "state:deleted", key: "a" }]);
  });

  test("an engine starts, and deletes", async () => {
    const { start, fill } = await engineOnRedis();
    await fill();
    expect(await (await start()).call("state::delete", { scope: "s", key: "a" })).toBe("a");
  });

  test("deletes go on beside refused writes, also of the same key", async () => {
    const { engine, state, fill } = await engineOnRedis();
    await fill();
    const writes = [{ type: "delete", scope: "s", key: "c" }];
    expect(
      await outcomes([
        state("set", "new", { value: 1 }),
        state("delete", "a"),
        state("delete", "b"),
        state("set", "b", { value: 2 }),
        state("get", "b"),
        engine.call("state::transaction", { writes, idempotency_key: "once" }).then(({ replayed }) => replayed),
        engine.call("state::transaction", { enqueue: [{ queue: "q", function_id: "f" }], idempotency_key: "job" }),
      ]),
    ).toEqual(["NOT_APPLIED", "a", "b", "NOT_APPLIED", undefined, false, "NOT_APPLIED"]);
    expect(await engine.call("state::list", { scope: "s" })).toEqual([]);
  });

  test("jobs are cancelled, purged and run beside a refused enqueue", async () => {
    const { engine, fill } = await engineOnRedis();
    const { messageReceiptId: id } = await enqueue(engine, "cancelled", "f", 1);
    await enqueue(engine, "purged", "f", 2);
    await enqueue(engine, "run", "f", 3);
    await fill();
    const [refusal] = await Promise.all([
      enqueue(engine, "run", "f", 4).catch((error) => error),
      engine.call("iii::queue::cancel_job", { queue: "cancelled", message_id: id }),
      engine.call("iii::queue::purge", { queue: "purged" }),
    ]);
    expect(refusal.message).toContain("maxmemory");
    const ran = recorded(engine, "f");
    await expect.poll(() => ran).toEqual([3]);
  });
});
