import { readdirSync, readFileSync } from "node:fs";
import { Redis } from "ioredis";
import { describe, expect, onTestFinished, test } from "vitest";
import { hasRedis } from "../../../test-support/redis.ts";
import { consume, DONE, job, openState, ownRedis } from "../../../test-support/redis-adapters.ts";

const LUA = new URL("lua/", import.meta.url);
const sources = readdirSync(LUA, { recursive: true, encoding: "utf8" })
  .filter((name) => name.endsWith(".lua"))
  .map((name) => readFileSync(new URL(name, LUA), "utf8"));
/** Read from the scripts, so that a new command is tested too. */
const COMMANDS = [...new Set([...sources.join().matchAll(/call(?:InChunks)?\('([A-Z]+)'/g)].map(([, name]) => name))];
const KEYS = ["records", "texts", "index", "heads", "values", "keys", "expiries"];
const keyOf = (name) => `iii:{state}:${name}`;

const LATER = Date.now() + 3_600_000;
const [FIRST, SECOND, OLD] = [{ queue: "first" }, { queue: "second" }, { queue: "old" }];
const SUBSCRIPTION = { topic: "news", subscription: "mail" };
const write = (key, entry) => ({ scope: "s", key, entry });
const entry = (version, expiresAt) => ({ value: "1", version, expiresAt });

/** The state's shard, since it has every key and runs every operation. */
async function shardOn(redis) {
  const state = await openState({ url: redis.url, call_timeout_ms: 300, lease_ms: "1h" });
  const { outbox, commit } = state.transactional;
  await commit([
    { checks: [], writes: [write("gone", entry("a", LATER)), write("kept", entry("b", LATER))], jobs: [] },
  ]);
  await outbox.enqueue(["done", "dead", "cancelled"].map((id) => job(id, { to: OLD })));
  await outbox.enqueue([job("removed", { to: SUBSCRIPTION })]);
  const { deliveries } = await consume(outbox, { inbox: OLD });
  await expect.poll(() => deliveries.length).toBe(3);
  return {
    state,
    outbox,
    /** One batch that uses every kind of write. Gives how each call ended. */
    work() {
      const writes = [write("gone"), write("kept", entry("c")), write("new", entry("d", LATER))];
      const calls = [
        outbox.enqueue([job("plain", { to: FIRST })]),
        outbox.control.cancel(OLD, "cancelled"),
        commit([{ checks: [], writes, jobs: [job("event", { to: FIRST, group: "g", dedupKey: "k" })] }]),
        outbox.inspect.remove(SUBSCRIPTION),
      ];
      deliveries[0].answer(DONE);
      deliveries[1].answer({ type: "dead", error: '"no"' });
      return Promise.all(calls.map((call) => call.then(() => "applied").catch(({ code }) => code)));
    },
  };
}

/** Runs `commands`, and reads the shard before the adapter can try again. */
async function contentsAfter(admin, commands) {
  const dumps = KEYS.map((name) => ["dumpBuffer", keyOf(name)]);
  return (await admin.multi([...commands, ...dumps]).exec()).slice(commands.length);
}

/** Does the work again, as a caller would, and finds each job once and in its own inbox. */
async function expectRecovery({ state, outbox, work }) {
  await expect.poll(() => outbox.enqueue([job("other", { to: SECOND })]).catch(() => [])).toHaveLength(1);
  expect(await work()).toEqual(Array(4).fill("applied"));
  const [first, second] = [await consume(outbox, { inbox: FIRST }), await consume(outbox, { inbox: SECOND })];
  // A call that was refused alone has come after the others.
  await expect.poll(() => [first.ids().sort(), second.ids()]).toEqual([["event", "plain"], ["other"]]);
  await expect.poll(() => outbox.inspect.stats(OLD)).toMatchObject({ waiting: 0, running: 0, dead: 1 });
  expect(await outbox.inspect.stats(FIRST)).toMatchObject({ waiting: 0, running: 2 });
  const { entries } = await state.transactional.scan("s", { prefix: "", limit: 10, maxBytes: 1000 });
  expect(entries.map(({ key, version }) => key + version)).toEqual(["keptc", "newd"]);
  for (const { answer } of [...first.deliveries, ...second.deliveries]) answer(DONE);
}

async function serverWithAdmin() {
  const redis = await ownRedis("appendonly no", "user admin on >secret ~* &* +@all");
  const admin = new Redis(redis.url, { username: "admin", password: "secret" });
  onTestFinished(() => admin.disconnect());
  return { redis, admin };
}

/** Runs the work under a fault, which the commands `start` and `end` bring about. */
async function expectNoHarm({ start, end }) {
  const { redis, admin } = await serverWithAdmin();
  const shard = await shardOn(redis);
  const before = await contentsAfter(admin, []);
  await admin.multi(start).exec();
  const outcomes = await shard.work();
  const after = await contentsAfter(admin, end);
  if (outcomes[0] !== "applied")
    expect({ outcomes, after }).toEqual({ outcomes: Array(4).fill("NOT_APPLIED"), after: before });
  await expectRecovery(shard);
}

describe.skipIf(!hasRedis)("a batch is stored whole or not at all", () => {
  test.each(COMMANDS)("while %s is denied", (command) => {
    const permit = (sign) => [["acl", "setuser", "default", sign + command]];
    return expectNoHarm({ start: permit("-"), end: permit("+") });
  });

  test.each(KEYS)("while the key %s holds another type", (name) => {
    const key = keyOf(name);
    return expectNoHarm({
      start: [
        ["rename", key, "aside"],
        ["rpush", key, "foreign"],
      ],
      end: [["rename", "aside", key]],
    });
  });

  test("when it takes the server past its maxmemory", async () => {
    const { redis, admin } = await serverWithAdmin();
    const shard = await shardOn(redis);
    const used = Number(/used_memory:(\d+)/.exec(await admin.info("memory"))[1]);
    await admin.config("SET", "maxmemory", used + 3_000_000);
    const ballast = Array.from({ length: 40 }, (_, n) =>
      job(`b${n}`, { body: JSON.stringify("x".repeat(50_000 + n)) }),
    );
    await Promise.all([shard.outbox.enqueue(ballast).catch(() => {}), shard.work()]);
    expect([undefined, 40]).toContain((await shard.outbox.inspect.stats({ queue: "work" }))?.waiting);
    await admin.config("SET", "maxmemory", 0);
    await expectRecovery(shard);
  });
});

describe.skipIf(!hasRedis)("a script that fails", () => {
  test("for a denied command names it", async () => {
    const { redis, admin } = await serverWithAdmin();
    const { outbox } = await shardOn(redis);
    await admin.call("ACL", "SETUSER", "default", "-zrange");
    await expect(outbox.enqueue([job()])).rejects.toThrow(/may not run ZRANGE on iii:\{state\}:index/);
  });

  test("on a damaged record keeps what it did before whole", async () => {
    const { redis, admin } = await serverWithAdmin();
    const shard = await shardOn(redis);
    await admin.hset("iii:{state}:records", "inbox:damaged", "\x01");
    const calls = [job("plain", { to: FIRST }), job("lost", { to: { queue: "damaged" } })].map((each) =>
      shard.state.transactional.commit([{ checks: [], writes: [], jobs: [each] }]),
    );
    for (const { reason } of await Promise.allSettled(calls)) expect(reason.code).toBe("OUTCOME_UNKNOWN");
    await expectRecovery(shard);
  });
});
