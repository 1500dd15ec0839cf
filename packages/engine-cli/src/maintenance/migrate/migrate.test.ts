import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { engineWith, enqueue, recorded } from "../../../../../test-support/embedded-engine.ts";
import { hasPostgres, startPostgres } from "../../../../../test-support/postgres.ts";
import { hasRabbitMq, startRabbitMq } from "../../../../../test-support/rabbitmq.ts";
import { hasRedis, startRedis } from "../../../../../test-support/redis.ts";
import {
  deployment,
  get,
  migrate,
  migrateAndDie,
  onFile,
  onPostgres,
  onRabbitMq,
  onRedis,
  queuesOn,
  range,
  set,
  stateOn,
  strandInRelay,
} from "../../../test-support/deployments.ts";

const HOUR_MS = 3_600_000;
const QUEUES = {
  queue_configs: {
    ordered: { type: "fifo", message_group_field: "group", max_retries: 1 },
    blocking: { type: "fifo", message_group_field: "group", max_retries: 1, on_dead: "block" },
    single: { concurrency: 1 },
  },
};
const { blocking: _, ...onAnyBackend } = QUEUES.queue_configs;

const allOn = (adapter) => deployment(stateOn(adapter), queuesOn(adapter, QUEUES), { name: "iii-cron" });
const refused = (text) => ({ code: 4, stderr: expect.stringContaining(text) });
const bindState = (engine, function_id, config) => engine.registerTrigger({ type: "state", function_id, config });
const subscribe = (engine) =>
  engine.registerTrigger({ type: "durable:subscriber", function_id: "read", config: { topic: "news" } });
const deadIn = (engine, queue) => engine.call("engine::queue::dlq_messages", { topic: queue });

async function bury(engine, queue, payload) {
  const remove = engine.registerFunction("fragile", () => Promise.reject(new Error("It broke.")));
  await enqueue(engine, queue, "fragile", payload);
  await expect.poll(() => deadIn(engine, queue)).toHaveLength(1);
  remove();
}

let redis;
let postgres;
beforeAll(async () => {
  if (hasRedis) redis = await startRedis();
  if (hasPostgres) postgres = await startPostgres();
});
afterAll(() => Promise.all([redis?.stop(), postgres?.stop()]));

it("moves the state to a new file while the queue file stays", async () => {
  const file = onFile();
  const [from, to] = [deployment(stateOn(file), queuesOn(file)), deployment(stateOn(onFile()), queuesOn(file))];
  await from.during((engine) => set(engine, "s", "k", "kept"));
  expect(await migrate(from, to)).toMatchObject({ code: 0 });
  expect(await to.during((engine) => get(engine, "s", "k"))).toBe("kept");
});

describe.skipIf(!hasRedis)("with a Redis that is not durable", () => {
  it("reads a Redis that saves nothing to disk", async () => {
    const unsaved = await startRedis({ config: ["appendonly no"] });
    onTestFinished(() => unsaved.stop());
    const [source, target] = [allOn(onRedis(unsaved)), allOn(onFile())];
    await source.during(async (engine) => {
      await set(engine, "users", "ada", 1);
      await enqueue(engine, "single", "work", "waiting");
    });
    const { stdout } = await migrate(source, target, "--json");
    expect(JSON.parse(stdout).targets).toMatchObject([{ keys: 1 }, { pending: 1 }]);
    expect(await target.during((engine) => get(engine, "users", "ada"))).toBe(1);
  });

  it("warns of a target that saves nothing to disk, and of no other", async () => {
    const unsaved = await startRedis({ config: ["appendonly no"] });
    onTestFinished(() => unsaved.stop());
    const source = allOn(onFile());
    await source.during((engine) => set(engine, "users", "ada", 1));
    const warned = { code: 0, stderr: expect.stringMatching(/Warning: redis \(state\).* Set appendonly yes/) };
    expect(await migrate(source, allOn(onRedis(unsaved)), "--json")).toMatchObject(warned);
    expect((await migrate(source, allOn(onRedis(redis)))).stderr).not.toContain("Warning");
  });
});

const SERVERS = {
  Redis: {
    isAvailable: hasRedis,
    onServer: () => onRedis(redis),
    otherAddress: () => ({ redis_url: `${redis.url}/0` }),
    jobsIn: ({ config }) => redis.cli("HLEN", `${config.key_prefix}:{queues}:texts`),
  },
  PostgreSQL: {
    isAvailable: hasPostgres,
    onServer: () => onPostgres(postgres),
    otherAddress: () => ({ postgres_url: `${postgres.url}?application_name=other` }),
    jobsIn: ({ config }) => postgres.sql(`SELECT count(*) FROM "${config.schema}".jobs`),
  },
};

for (const [name, server] of Object.entries(SERVERS)) {
  describe.skipIf(!server.isAvailable)(`between file and ${name}`, () => serverCases(server));
}

function serverCases({ onServer, otherAddress, jobsIn }) {
  it("carries everything there and back, and leaves each source as it was", async () => {
    const file = onFile();
    const [first, middle, last] = [allOn(file), allOn(onServer()), allOn(onFile())];
    const payment = { idempotency_key: "once", writes: [{ type: "set", scope: "paid", key: "k", value: 1 }] };
    const entryOf = (engine) => engine.call("state::get_entry", { scope: "users", key: "ada" });
    const before = await first.during(async (engine) => {
      await Promise.all([bindState(engine, "changed", { scope: "users" }), subscribe(engine)]);
      await engine.registerTrigger({ type: "cron", function_id: "tick", config: { expression: "0 0 0 1 1 *" } });
      for (const value of [1, 2]) await set(engine, "users", "ada", value, { ttl_ms: HOUR_MS });
      await engine.call("state::transaction", payment);
      await engine.call("iii::durable::publish", { topic: "news", data: "early" });
      await bury(engine, "blocking", { group: "g", step: 1 });
      await enqueue(engine, "blocking", "fragile", { group: "g", step: 2 });
      await engine.call("iii::queue::pause", { queue: "single" });
      await enqueue(engine, "single", "work", "late", { delay_ms: HOUR_MS });
      const holder = await enqueue(engine, "single", "work", "plain", { dedup_key: "d" });
      await enqueue(engine, "single", "work", "urgent", { priority: 9 });
      return { entry: await entryOf(engine), dead: await deadIn(engine, "blocking"), holder };
    });

    await strandInRelay(file, { to: { queue: "default" }, id: "relayed", functionId: "other" });

    const { stdout } = await migrate(first, middle, "--json");
    expect(JSON.parse(stdout).targets).toMatchObject([
      { keys: 2, pending: 3, verified_by: "content" },
      { pending: 5, dead: 1, verified_by: "content" },
    ]);
    expect(await migrate(first, middle, "--json")).toMatchObject({ code: 0, stdout });
    expect(await migrate(middle, last)).toMatchObject({ code: 0 });

    for (const each of [first, middle, last]) {
      const engine = await each.start();
      expect(await entryOf(engine)).toEqual(before.entry);
      expect(await deadIn(engine, "blocking")).toEqual(before.dead);
      expect(await engine.call("state::transaction", payment)).toMatchObject({ replayed: true });
      expect(await enqueue(engine, "single", "work", "twin", { dedup_key: "d" })).toEqual({
        ...before.holder,
        duplicate: true,
      });
      const relayed = recorded(engine, "other");
      await expect.poll(() => relayed).toHaveLength(1);
      expect(JSON.stringify(await engine.call("engine::queue::overview", {}))).toContain("0 0 0 1 1 *");
      // No worker holds the bindings yet, so these are collected only if the bindings came along.
      await set(engine, "users", "ada", 3);
      await engine.call("iii::durable::publish", { topic: "news", data: "later" });
      const [changes, news, work, steps] = ["changed", "read", "work", "fragile"].map((id) => recorded(engine, id));
      await Promise.all([bindState(engine, "changed", { scope: "users" }), subscribe(engine)]);
      await expect.poll(() => changes.map((event) => event.new_value)).toEqual([1, 2, 3]);
      await expect.poll(() => news.toSorted()).toEqual(["early", "later"]);
      expect([work, steps]).toEqual([[], []]);
      await engine.call("iii::queue::resume", { queue: "single" });
      await engine.call("iii::queue::redrive", { queue: "blocking" });
      await expect
        .poll(() => [work, steps.map(({ step }) => step)])
        .toEqual([
          ["urgent", "plain"],
          [1, 2],
        ]);
      await engine.shutdown();
    }
  });

  it("keeps engines off a target after kill -9, then finishes without doubling or reordering", async () => {
    const count = 3000;
    const adapter = onServer();
    const [from, to] = [allOn(onFile()), allOn(adapter)];
    await from.during(async (engine) => {
      for (let start = 0; start < count; start += 1000) {
        const numbers = range(1000).map((offset) => start + offset);
        await Promise.all(numbers.map((n) => set(engine, "big", `key-${n}`, n)));
        await Promise.all(numbers.map((n) => enqueue(engine, "ordered", "work", { group: n % 100, n })));
      }
    });
    // It dies while it sends the last page of jobs.
    await migrateAndDie(from, to, ":2500}", 1);
    expect(Number(await jobsIn(adapter))).toBeGreaterThan(0);
    await expect(to.start()).rejects.toThrow("has not finished");
    await expect((await engineWith({})).openAdapter("state", adapter)).rejects.toThrow("has not finished");
    expect(await migrate(to, allOn(onFile()))).toMatchObject(refused("has not finished"));

    await from.during((engine) => engine.call("state::delete", { scope: "big", key: "key-0" }));
    const { code, stdout, stderr } = await migrate(from, to, "--json");
    expect(code, stderr).toBe(0);
    expect(JSON.parse(stdout).targets).toMatchObject([{ keys: count - 1 }, { pending: count }]);
    const engine = await to.start();
    expect([await get(engine, "big", "key-0"), await get(engine, "big", "key-1")]).toEqual([undefined, 1]);
    const jobs = recorded(engine, "work");
    await expect.poll(() => jobs.length, { timeout: 120_000 }).toBe(count);
    const byGroup = jobs.toSorted((left, right) => left.group - right.group).map(({ n }) => n);
    expect(byGroup).toEqual(range(count).toSorted((left, right) => (left % 100) - (right % 100)));
  }, 180_000);

  it("routes by the new config, and leaves a backend that stays alone", async () => {
    const [file, hot, urgent] = [onFile(), onServer(), onServer()];
    const from = deployment(stateOn(file), queuesOn(file));
    const split = [
      stateOn(file),
      stateOn(hot, { scopes: ["hot*"] }),
      queuesOn(file),
      queuesOn(urgent, { queues: ["urgent"] }),
    ];
    const bind = (engine) => Promise.all([bindState(engine, "any", {}), bindState(engine, "own", { scope: "hot" })]);
    await from.during(async (engine) => {
      await bind(engine);
      for (const scope of ["hot", "cold"]) await set(engine, scope, "k", scope);
      for (const queue of ["urgent", "slow"]) await enqueue(engine, queue, "work", queue);
    });
    const middle = deployment(...split);
    const { targets, unchanged } = JSON.parse((await migrate(from, middle, "--json")).stdout);
    expect([targets, unchanged.length]).toMatchObject([[{ keys: 1, pending: 1 }, { pending: 1 }], 2]);
    await middle.during((engine) => set(engine, "hot", "k", "hotter"));

    // The file still has its leftovers of "hot" and "urgent".
    const joined = allOn(onFile());
    expect(await migrate(middle, joined)).toMatchObject({ code: 0 });
    const engine = await joined.start();
    expect([await get(engine, "hot", "k"), await get(engine, "cold", "k")]).toEqual(["hotter", "cold"]);
    const [any, own, work] = ["any", "own", "work"].map((id) => recorded(engine, id));
    await bind(engine);
    await expect.poll(() => own.map((event) => event.new_value)).toEqual(["hot", "hotter"]);
    await expect.poll(() => any.map((event) => event.new_value).sort()).toEqual(["cold", "hot", "hotter"]);
    await expect.poll(() => work.toSorted()).toEqual(["slow", "urgent"]);
  });

  it("refuses up front", async () => {
    const [file, shared] = [onFile(), onServer()];
    const [local, remote] = [allOn(file), allOn(shared)];
    expect(await migrate(local, remote)).toMatchObject({ code: 3 });
    expect(await migrate(remote, allOn(onFile()))).toMatchObject({
      code: 3,
      stderr: expect.stringContaining("nothing in"),
    });
    await local.during(async (engine) => {
      await set(engine, "s", "k", "local");
      await enqueue(engine, "single", "work", 1);
      expect(await migrate(local, remote)).toMatchObject(refused("in use"));
    });
    await remote.during(async (engine) => {
      expect(await migrate(local, remote)).toMatchObject(refused("in use"));
      await set(engine, "s", "k", "remote");
    });
    expect(await migrate(local, remote)).toMatchObject(refused("holds data already"));
    const alias = { ...shared, config: { ...shared.config, ...otherAddress() } };
    expect(await migrate(remote, allOn(alias))).toMatchObject(refused("does not use already"));
    expect(await migrate(local, allOn(file))).toMatchObject(refused("does not use already"));
    expect(await migrate(local, deployment(stateOn(onFile())))).toMatchObject(refused('takes the queue "single"'));
    const forgetful = deployment(stateOn(onFile()), queuesOn("memory"));
    expect(await migrate(local, forgetful)).toMatchObject(refused("cannot be migrated to"));
    expect(await remote.during((engine) => get(engine, "s", "k"))).toBe("remote");
  });
}

describe.skipIf(!hasRedis || !hasRabbitMq)("to RabbitMQ", () => {
  it("refuses what it cannot hold, moves the rest while state stays, and is no source", async ({ onTestFinished }) => {
    const broker = await startRabbitMq();
    onTestFinished(() => broker.stop());
    const shared = onRedis(redis);
    const from = allOn(shared);
    const to = deployment(stateOn(shared), queuesOn(onRabbitMq(broker), { queue_configs: onAnyBackend }));
    const { messageReceiptId: id } = await from.during(async (engine) => {
      await subscribe(engine);
      await bury(engine, "ordered", { group: "g", n: -1 });
      await Promise.all(range(600).map((n) => enqueue(engine, "ordered", "work", { group: "g", n })));
      await enqueue(engine, "single", "work", { n: "late" }, { delay_ms: HOUR_MS });
      await engine.call("iii::queue::pause", { queue: "single" });
      return enqueue(engine, "single", "work", {}, { dedup_key: "d" });
    });
    await strandInRelay(shared, { to: { queue: "default" }, id: "relayed", functionId: "other", dedupKey: "r" });
    const { code, stderr } = await migrate(from, to);
    expect([code, stderr]).toEqual([4, expect.stringMatching(/a pause.*\n.*dedup keys.*\n.*dedup keys.*"relayed"/)]);
    const dead = await from.during(async (engine) => {
      const relayed = recorded(engine, "other");
      await expect.poll(() => relayed).toHaveLength(1);
      await engine.call("iii::queue::cancel_job", { queue: "single", message_id: id });
      await engine.call("iii::queue::resume", { queue: "single" });
      return deadIn(engine, "ordered");
    });

    await migrateAndDie(from, to, '{"n":"late"}', 1);
    await expect(to.start()).rejects.toThrow("has not finished");
    expect(JSON.parse((await migrate(from, to, "--json")).stdout)).toMatchObject({
      targets: [{ pending: 601, dead: 1, verified_by: "counts" }],
      unchanged: [expect.stringContaining("redis (state)")],
    });
    await to.during(async (engine) => {
      expect(await deadIn(engine, "ordered")).toEqual(dead);
      await engine.call("iii::durable::publish", { topic: "news", data: "kept" });
      const [work, news] = [recorded(engine, "work"), recorded(engine, "read")];
      await subscribe(engine);
      await expect.poll(() => [work.map(({ n }) => n), news]).toEqual([range(600), ["kept"]]);
    });
    expect(await migrate(to, allOn(onFile()))).toMatchObject(refused("cannot be the source"));
  }, 180_000);
});
