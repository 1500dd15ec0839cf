import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import "@iii-ts/adapter-file";
import "@iii-ts/adapter-redis";
import { silentLogger } from "@iii-ts/core";
import "@iii-ts/stream-worker";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { iiiFiles, indexBytes, queueIndexes } from "../../../../../test-support/iii-data.ts";
import { hasRedis, startRedis } from "../../../../../test-support/redis.ts";
import { run } from "../../../test-support/in-process.ts";
import { project } from "../../../test-support/project.ts";
import { loadConfig } from "../../config/load.ts";
import { JobCopy } from "./jobs.ts";

const EXACT = '{"2":"b","1":"a","id":9007199254740993}';
const onDisk = (name, file_path) => ({ adapter: { name, config: { store_method: "file_based", file_path } } });
const STATE = { name: "iii-state", config: onDisk("kv", "data/state") };
const QUEUE = { name: "iii-queue", config: onDisk("builtin", "data/queue") };
const job = (id, more) => ({ id, data: JSON.stringify(id), function_id: "send", ...more });

/** A project that iii has run in. */
function iiiProject(files, workers = [STATE, QUEUE]) {
  const folder = project({ ...files, "config.yaml": JSON.stringify({ workers, shutdown_timeout_ms: 200 }) });
  const config = join(folder, "config.yaml");
  return {
    folder,
    import: (...args) => run(["import", "--config", config, ...args]),
    async during(work = (_engine) => {}) {
      const loaded = await loadConfig({ config }, { cwd: folder, env: { III_PORT: "0" }, log: silentLogger });
      const engine = await loaded.build();
      try {
        return await work(engine);
      } finally {
        await engine.shutdown();
      }
    },
  };
}

const get = (engine, scope, key) => engine.call("state::get", { scope, key });
const storedText = ({ backends }, scope, key) => backends[0].adapter.get(scope, key);

function record(engine, id) {
  const payloads = [];
  engine.registerFunction(id, (payload) => void payloads.push(payload));
  return payloads;
}

test("state and jobs arrive whole and in order, once, and iii's files stay as they were", async () => {
  const later = Date.now() + 3_600_000;
  const files = {
    ...iiiFiles("data/state", { users: `{"ada":${EXACT},"bob":null,"eve":1}`, "stream:a:b": { k: 1 } }),
    ...iiiFiles(
      "data/queue",
      queueIndexes({
        "__fn_queue::mail": {
          active: [job("active")],
          delayed: [job("due", { process_at: 5 }), job("later", { process_at: later, attempts_made: 2 })],
          waiting: [job("first"), job("second")],
          unlisted: [job("unlisted")],
          dead: [job("old"), job("x", { message_id: "receipt", attempts_made: 3, data: EXACT })],
        },
        "news::audit": { waiting: [job("message")] },
        "idle::a::b": {},
      }),
    ),
  };
  const queue = { ...QUEUE, config: { ...QUEUE.config, queue_configs: { mail: { concurrency: 1 } } } };
  const iii = iiiProject(files, [STATE, queue]);
  await expect(iii.during()).rejects.toThrow(/original iii.* run: iii import$/);

  const { code, stdout } = await iii.import("--json");
  expect([code, JSON.parse(stdout)]).toMatchObject([
    0,
    {
      imported: [
        { data: "state", keys: 4 },
        { data: 'the queue "mail"', pending: 6, dead: 2 },
        { data: 'the topic "news" for "audit"', pending: 1 },
      ],
      notes: [expect.stringMatching(/none of iii's lists.*: 1/)],
    },
  ]);
  for (const [path, bytes] of Object.entries(files)) expect(readFileSync(join(iii.folder, path))).toEqual(bytes);

  await iii.during(async (engine) => {
    expect(await storedText(engine, "users", "ada")).toBe(EXACT);
    expect([await get(engine, "users", "bob"), await get(engine, "stream:a:b", "k")]).toEqual([null, 1]);
    const { control } = engine.backends[1].adapter;
    expect(await control.get({ queue: "mail" }, "later")).toMatchObject({ runAt: later, attempts: 2 });
    expect(await engine.call("engine::queue::dlq_messages", { topic: "mail" })).toMatchObject([
      { id: "receipt", payload: { id: 9007199254740993n }, error: "It broke", failed_at: 1700000009, retries: 3 },
      { id: "old" },
    ]);
    await engine.call("iii::durable::publish", { topic: "news", data: "newer" });
    const [sent, audited] = [record(engine, "send"), record(engine, "audit")];
    const config = { topic: "news", queue_config: { type: "fifo" } };
    await engine.registerTrigger({ type: "durable:subscriber", function_id: "audit", config });
    await expect.poll(() => sent).toEqual(["active", "due", "first", "second", "unlisted"]);
    await expect.poll(() => audited).toEqual(["message", "newer"]);
    await engine.call("state::set", { scope: "users", key: "ada", value: "newer" });
    await engine.call("state::delete", { scope: "users", key: "eve" });
  });

  expect(JSON.parse((await iii.import("--json")).stdout)).toMatchObject({ imported_earlier: ["state", "jobs"] });
  await iii.during(async (engine) => {
    expect([await get(engine, "users", "ada"), await get(engine, "users", "eve")]).toEqual(["newer", undefined]);
    expect(await engine.backends[1].adapter.inspect.stats({ queue: "mail" })).toMatchObject({ waiting: 0, delayed: 1 });
  });
});

test("a FIFO queue's jobs keep their order within each group", async () => {
  const payloads = ["a", "a", "b"].map((account, n) => ({ account, n }));
  const waiting = payloads.map((data) => job(`j${data.n}`, { data: JSON.stringify(data) }));
  const queue_configs = { pay: { type: "fifo", message_group_field: "account" } };
  const files = iiiFiles("data/queue", queueIndexes({ "__fn_queue::pay": { waiting } }));
  const iii = iiiProject(files, [{ ...QUEUE, config: { ...QUEUE.config, queue_configs } }]);
  await iii.import();
  await iii.during(async (engine) => {
    const started = [];
    engine.registerFunction("send", ({ n }) => started.push(n) && new Promise(() => {}));
    await expect.poll(() => started).toEqual([0, 2]);
  });
});

test("no engine starts after an interruption, and the next run doubles nothing", async () => {
  const waiting = [job("a"), job("b")];
  const iii = iiiProject({
    ...iiiFiles("data/state", { users: { ada: 1 } }),
    ...iiiFiles("data/queue", queueIndexes({ "__fn_queue::mail": { waiting } })),
  });
  vi.spyOn(JobCopy.prototype, "verify").mockResolvedValueOnce().mockRejectedValueOnce(new Error("Cut off."));
  expect(await iii.import()).toMatchObject({ code: 1, stderr: expect.stringContaining("Run it again") });
  await expect(iii.during()).rejects.toThrow("has not finished");
  expect(await iii.import()).toMatchObject({ code: 0, stderr: "" });
  const stats = await iii.during((engine) => engine.call("engine::queue::topic_stats", { topic: "mail" }));
  expect(stats).toMatchObject({ depth: 2 });
});

test("after iii has run again, only --replace imports, and it keeps nothing of the rehearsal", async () => {
  const iii = iiiProject(iiiFiles("data/state", { users: { ada: 1, bob: 1 } }));
  await iii.import();
  writeFileSync(join(iii.folder, "data/state/users.bin"), indexBytes('{"ada":2}'));
  expect(await iii.import()).toMatchObject({ code: 4, stderr: expect.stringMatching(/changed its state.*--replace/) });
  expect(await iii.import("--replace")).toMatchObject({ code: 4, stderr: expect.stringContaining("--yes") });
  expect(await iii.import("--replace", "--yes")).toMatchObject({ code: 0 });
  expect(await iii.during((engine) => engine.call("state::list", { scope: "users" }))).toEqual([2]);
});

test("jobs that iii has finished since a rehearsal count as a change", async () => {
  const iii = iiiProject({
    ...iiiFiles("data/state", { users: { ada: 1 } }),
    ...iiiFiles("data/queue", queueIndexes({ "__fn_queue::mail": { waiting: [job("a")] } })),
  });
  await iii.import();
  const folder = join(iii.folder, "data/queue");
  for (const name of readdirSync(folder)) if (name.endsWith(".bin")) rmSync(join(folder, name));
  expect((await iii.import()).stderr).toContain("iii has changed its jobs");
  await iii.import("--replace", "--yes");
  const stats = await iii.during((engine) => engine.call("engine::queue::topic_stats", { topic: "mail" }));
  expect(stats).toMatchObject({ depth: 0 });
});

test("a queue's name that can be read in several ways is asked about", async () => {
  const queues = { "orders::mail::send": { waiting: [job("a")] }, bare: { waiting: [job("b")] } };
  const iii = iiiProject(iiiFiles("data/queue", queueIndexes(queues)));
  const { code, stderr } = await iii.import();
  expect(code).toBe(4);
  expect(stderr).toContain("Add one of: --subscriber orders=mail::send, --subscriber orders::mail=send");
  expect(stderr).toContain("--subscriber bare=FUNCTION");
  await expect(iii.during()).rejects.toThrow(/holds jobs of the original iii/);

  const choices = ["orders=mail::send", "bare=one", "bare=two"].flatMap((choice) => ["--subscriber", choice]);
  expect((await iii.import(...choices, "--subscriber", "bear=x")).stderr).toContain('"bear=x" fits nothing');
  expect(await iii.import(...choices)).toMatchObject({ code: 0 });
  await iii.during(async (engine) => {
    record(engine, "always");
    const bind = async (topic, function_id, condition_function_id) => {
      const payloads = record(engine, function_id);
      await engine.registerTrigger({
        type: "durable:subscriber",
        function_id,
        config: { topic, condition_function_id },
      });
      return payloads;
    };
    const got = [await bind("orders", "mail::send"), await bind("bare", "one"), await bind("bare", "two", "always")];
    await expect.poll(() => got).toEqual([["a"], ["b"], ["b"]]);
  });
});

test("what cannot be imported is named, and left out only on request", async () => {
  const iii = iiiProject({
    ...iiiFiles("data/state", { good: { ["k".repeat(1025)]: 1, key: 1 }, "__iii__/cron": { a: 1 }, odd: '{"a":nope}' }),
    "data/state/torn.bin": "{",
  });
  const { code, stderr } = await iii.import();
  expect(code).toBe(4);
  for (const part of ["torn.bin: It is cut short", "The key is 1025 bytes", "reserved", 'odd.bin, key "a"'])
    expect(stderr).toContain(part);
  expect(JSON.parse((await iii.import("--partial", "--json")).stdout).left_out).toHaveLength(4);
  expect(await iii.during((engine) => engine.call("state::list_groups", {}))).toEqual({ groups: ["good"] });
});

test("workers that share iii's default folder each get their own, also in shards", async () => {
  const scopes = Object.fromEntries([..."abcdef"].map((scope) => [scope, { key: scope }]));
  const jobs = queueIndexes({ "__fn_queue::mail": { waiting: [job("a")] } });
  const iii = iiiProject(iiiFiles("kv_store_data.db", { ...scopes, ...jobs }), [
    { name: "iii-state", config: { ...onDisk("kv"), shards: 2 } },
    { name: "iii-queue", config: onDisk("builtin") },
  ]);
  expect(await iii.import()).toMatchObject({ code: 0 });
  await iii.during(async (engine) => {
    expect((await engine.call("state::list_groups", {})).groups).toEqual([..."abcdef"]);
    expect(await Promise.all([..."abcdef"].map((scope) => get(engine, scope, "key")))).toEqual([..."abcdef"]);
  });
});

test("a file that was lost is not made anew in silence, and one that was given up is filled again", async () => {
  const files = {
    ...iiiFiles("data/state", { users: { ada: 1 } }),
    ...iiiFiles("data/streams", { "stream:chat:room:7": { a: 1 } }),
  };
  const iii = iiiProject(files, [STATE, { name: "iii-stream", config: { port: 0, ...onDisk("kv", "data/streams") } }]);
  expect((await iii.import()).stderr).toContain("Add one of: --stream chat, --stream chat:room");
  await iii.import("--stream", "chat");
  rmSync(join(iii.folder, "data/state/state.sqlite"));
  expect(await iii.import()).toMatchObject({ code: 4, stderr: expect.stringContaining("state.sqlite is missing") });
  writeFileSync(join(iii.folder, "data/state/state.sqlite.start-empty"), "");
  expect(JSON.parse((await iii.import("--json")).stdout).imported_earlier).toEqual(["streams"]);
  const item = { stream_name: "chat", group_id: "room:7", item_id: "a" };
  await iii.during(async (engine) => {
    expect([await get(engine, "users", "ada"), await engine.call("stream::get", item)]).toEqual([1, 1]);
  });
});

test("a config that points elsewhere is told where the data is", async () => {
  const iii = iiiProject(iiiFiles("data/state_store", { users: { ada: 1 } }), [{ name: "iii-state" }]);
  expect(await iii.import()).toMatchObject({ code: 3, stderr: expect.stringContaining("state_store has .bin files") });
});

describe.skipIf(!hasRedis)("on Redis", () => {
  test("iii's hashes are imported beside what an engine has written since", async () => {
    const redis = await startRedis();
    onTestFinished(redis.stop);
    const on = (more) =>
      iiiProject({}, [
        { name: "iii-state", config: { adapter: { name: "redis", config: { redis_url: redis.url, ...more } } } },
      ]);
    const setAda = (engine) => engine.call("state::set", { scope: "users", key: "ada", value: "newer" });
    await on({ key_prefix: "state" }).during(setAda);
    await on({ key_prefix: "neighbour" }).during();
    const many = Array.from({ length: 600 }, (_, index) => [index, index]).flat();
    await redis.cli("hset", "state:users", "ada", "1", "bob", EXACT, ...many);
    await redis.cli("hset", "state:cart:{tag}:a", "key", "2");
    await on({ key_prefix: "neighbour" }).during();
    await expect(on().during()).rejects.toThrow(/ignore_iii_state: true.* iii import$/);

    await on({ ignore_iii_state: true }).during(async (engine) => {
      await setAda(engine);
      expect(await on().import()).toMatchObject({ code: 4, stderr: expect.stringContaining("in use") });
    });
    expect(JSON.parse((await on().import("--json")).stdout)).toMatchObject({
      imported: [{ keys: 603 }],
      notes: ["Keys that had another value here, which stays: 1"],
    });
    const texts = await on().during((engine) =>
      Promise.all(["ada", "bob"].map((key) => storedText(engine, "users", key))),
    );
    expect([...texts, await redis.cli("hlen", "state:users")]).toEqual(['"newer"', EXACT, "602"]);

    await redis.cli("hset", "stream:chat:lobby", "a", "1");
    const adapter = {
      class: "modules::stream::adapters::RedisAdapter",
      config: { redis_url: redis.url, key_prefix: "s" },
    };
    const mixed = iiiProject({}, [STATE, { name: "iii-stream", config: { port: 0, adapter } }]);
    await expect(mixed.during()).rejects.toThrow("holds streams of the original iii");
    expect(JSON.parse((await mixed.import("--json")).stdout).imported).toMatchObject([{ data: "streams", keys: 1 }]);
    const group = { stream_name: "chat", group_id: "lobby" };
    expect(await mixed.during((engine) => engine.call("stream::list", group))).toEqual([1]);
  });
});
