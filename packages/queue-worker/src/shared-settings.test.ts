import { randomUUID } from "node:crypto";
import { EngineBuilder } from "@iii-ts/core";
import { deferred } from "@iii-ts/core/protocol";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { hasRabbitMq, startRabbitMq } from "../../../test-support/rabbitmq.ts";
import { hasRedis, startRedis } from "../../../test-support/redis.ts";
import "../../adapter-rabbitmq/src/index.ts";
import "../../adapter-redis/src/index.ts";
import "./index.ts";

const PATIENTLY = { timeout: 15_000 };
const FIFO = { type: "fifo", message_group_field: "user" };

let redis;
let rabbit;
beforeAll(async () => {
  [redis, rabbit] = await Promise.all([hasRedis ? startRedis() : undefined, hasRabbitMq ? startRabbitMq() : undefined]);
}, 120_000);
afterAll(() => Promise.all([redis?.stop(), rabbit?.stop()]), 60_000);

const onRedis = () => ({ name: "redis", config: { redis_url: redis.url, key_prefix: randomUUID() } });
const onRabbitMq = () => ({ name: "rabbitmq", config: { amqp_url: rabbit.url, prefix: randomUUID().slice(0, 8) } });

/** An engine that shares only its queue backend. */
async function start(adapter, config) {
  const warnings = [];
  const warn = (fields) => warnings.push(fields);
  const log = { debug() {}, info() {}, warn, error: warn };
  const engine = await new EngineBuilder({ log, shutdownTimeoutMs: 1000 })
    .addWorker("iii-queue", { adapter, ...config })
    .build();
  onTestFinished(() => engine.shutdown());
  const enqueue = (queue, data, more) =>
    engine.call("engine::queue::enqueue", { queue, function_id: "run", data, ...more });
  return { engine, warnings, enqueue };
}

describe.each([
  ["Redis", onRedis, hasRedis],
  ["RabbitMQ", onRabbitMq, hasRabbitMq],
])("on %s", (_name, backend, isInstalled) => {
  test.runIf(isInstalled)(
    "every engine accepts, groups and retries as the last to declare a queue says",
    async () => {
      const adapter = backend();
      const old = await start(adapter, { queue_configs: { pay: {} } });
      const pay = { ...FIFO, max_retries: 6, backoff_ms: 1 };
      const current = await start(adapter, { queue_configs: { pay, "tenant-*": FIFO } });
      const late = await start(adapter, { queue_configs: { mail: {} } });
      await expect.poll(() => old.warnings, PATIENTLY).toMatchObject([{ queue: "pay", in_force: pay }]);
      const runs = [];
      old.engine.registerFunction("run", ({ n }) => {
        if (runs.push(n) < 6) throw new Error("not yet");
      });
      await current.enqueue("pay", { user: 1, n: 1 });
      await old.enqueue("pay", { user: 1, n: 2 });
      await expect.poll(() => runs, PATIENTLY).toEqual([1, 1, 1, 1, 1, 1, 2]);
      await expect(old.enqueue("tenant-a", {})).rejects.toMatchObject({ code: "GROUP_MISSING" });
      await late.enqueue("tenant-a", { user: 1, n: 3 });
      await expect.poll(() => runs.at(-1), PATIENTLY).toBe(3);
    },
    60_000,
  );
});

test.runIf(hasRedis)(
  "a new FIFO group waits for the job of it that another engine is running",
  async () => {
    const adapter = onRedis();
    const old = await start(adapter, { queue_configs: { q: { concurrency: 1 } } });
    const [events, gate] = [[], deferred()];
    const run = async ({ n }) => {
      events.push(`start ${n}`);
      await gate.promise;
      events.push(`end ${n}`);
    };
    old.engine.registerFunction("run", run);
    for (const n of [1, 2]) await old.enqueue("q", { user: 1, n });
    await expect.poll(() => events).toEqual(["start 1"]);
    const current = await start(adapter, { queue_configs: { q: FIFO } });
    current.engine.registerFunction("run", run);
    await current.enqueue("q", { user: 1, n: 3 });
    await old.enqueue("q", { user: 1, n: 4 });
    gate.resolve();
    await expect.poll(() => events, PATIENTLY).toEqual([1, 2, 3, 4].flatMap((n) => [`start ${n}`, `end ${n}`]));
  },
  30_000,
);

const NAMED_BY_FIELD = [
  ["group", (field) => ({ type: "fifo", message_group_field: field })],
  ["limitKey", (field) => ({ per_key: { field, concurrency: 1 } })],
];

test.runIf(hasRedis).each(NAMED_BY_FIELD)(
  "a job that arrives late with its old %s waits its turn",
  async (part, settingsBy) => {
    const { engine, enqueue } = await start(onRedis(), { queue_configs: { q: settingsBy("team") } });
    const [{ adapter }] = engine.backends;
    const [events, gate] = [[], deferred()];
    engine.registerFunction("run", async ({ n }) => {
      events.push(`start ${n}`);
      await gate.promise;
      events.push(`end ${n}`);
    });
    await enqueue("q", { team: "t", n: 1 });
    await expect.poll(() => events).toEqual(["start 1"]);
    const late = { id: "late", body: '{"user":"u","team":"t","n":2}', functionId: "run", [part]: '"u"' };
    await adapter.enqueue([{ ...late, to: { queue: "q" }, enqueuedAt: Date.now() }]);
    await expect.poll(async () => (await adapter.control.get({ queue: "q" }, "late"))[part]).toBe('"t"');
    gate.resolve();
    await expect.poll(() => events).toEqual(["start 1", "end 1", "start 2", "end 2"]);
  },
);

test.runIf(hasRedis).each(NAMED_BY_FIELD)(
  "an engine that has missed a change gives a job the new %s",
  async (part, settingsBy) => {
    const adapter = onRedis();
    const old = await start(adapter, { queue_configs: { q: settingsBy("user") } });
    const { records, control } = old.engine.backends[0].adapter;
    await old.enqueue("q", { user: "u", team: "t" });
    await expect.poll(async () => [...(await records.list("")).keys()]).toContain("queue-worker/in-use/q");
    const [list, outage] = [records.list.bind(records), deferred()];
    vi.spyOn(records, "list").mockImplementation((prefix) => outage.promise.then(() => list(prefix)));
    await start(adapter, { queue_configs: { q: settingsBy("team") } });
    const sent = old.enqueue("q", { user: "u", team: "t" });
    outage.resolve();
    expect((await control.get({ queue: "q" }, (await sent).messageReceiptId))[part]).toBe('"t"');
  },
);

test.runIf(hasRedis)(
  "subscribers follow the defaults of the last engine to declare some",
  async () => {
    const adapter = onRedis();
    const old = await start(adapter, {});
    let attempts = 0;
    old.engine.registerFunction("run", () => Promise.reject(new Error(`attempt ${++attempts}`)));
    await old.engine.registerTrigger({ type: "durable:subscriber", function_id: "run", config: { topic: "t" } });
    await start(adapter, { subscriber_defaults: { max_retries: 5, backoff_ms: 1 } });
    await expect.poll(() => old.warnings, PATIENTLY).toMatchObject([{ setting: "subscriber_defaults" }]);
    await old.engine.call("iii::durable::publish", { topic: "t", data: {} });
    await expect.poll(() => attempts, PATIENTLY).toBe(5);
  },
  30_000,
);

test.runIf(hasRedis)("a repeated id is a duplicate on Redis", async () => {
  const { enqueue } = await start(onRedis(), {});
  expect(await enqueue("q", {}, { messageReceiptId: "a" })).toEqual({ messageReceiptId: "a" });
  expect(await enqueue("q", {}, { messageReceiptId: "a" })).toEqual({ messageReceiptId: "a", duplicate: true });
});

test.runIf(hasRabbitMq)(
  "RabbitMQ refuses new groups for a queue that has a backlog, which stays as it was",
  async () => {
    const adapter = onRabbitMq();
    const old = await start(adapter, { queue_configs: { q: {} } });
    // Once the engine consumes, a job for an absent function goes straight to where it is counted.
    const { inspect } = old.engine.backends[0].adapter;
    await expect.poll(() => inspect.stats({ queue: "q" })).toMatchObject({ consumers: 1 });
    await old.enqueue("q", { user: 1 });
    await expect(start(adapter, { queue_configs: { q: FIFO } })).rejects.toThrow(/cannot regroup.*new name/);
    await (await start(adapter, {})).enqueue("q", {});
  },
  30_000,
);
