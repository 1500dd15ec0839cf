import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import "@iii-ts/adapter-postgres";
import { registerWorker } from "@iii-ts/core";
import { DurableStore } from "@iii-ts/store";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { recorded } from "../../../../../test-support/embedded-engine.ts";
import { hasPostgres, startPostgres } from "../../../../../test-support/postgres.ts";
import { hasRedis, startRedis } from "../../../../../test-support/redis.ts";
import {
  deployment,
  get,
  migrate,
  onFile,
  onPostgres,
  onRedis,
  queuesOn,
  range,
  set,
  stateOn,
} from "../../../test-support/deployments.ts";
import { run } from "../../../test-support/in-process.ts";
import { project } from "../../../test-support/project.ts";

const SCOPES = range(12).map((n) => `tenant-${n}`);
const setAll = (engine, value) => Promise.all(SCOPES.map((scope) => set(engine, scope, "k", value)));
const getAll = (engine) => Promise.all(SCOPES.map((scope) => get(engine, scope, "k")));
const bind = (engine, function_id, config) => engine.registerTrigger({ type: "state", function_id, config });
const replays = async (engine, scope, idempotency_key) => {
  const writes = scope ? [{ type: "set", scope: `{${scope}}:paid`, key: idempotency_key, value: 1 }] : [];
  return (await engine.call("state::transaction", { idempotency_key, writes })).replayed;
};

let [redis, postgres, store] = [];
beforeAll(async () => {
  [redis, postgres] = await Promise.all([
    hasRedis ? startRedis() : undefined,
    hasPostgres ? startPostgres() : undefined,
  ]);
});
afterAll(() => Promise.all([redis, postgres].map((server) => server?.stop())));

let workersMade = 0;
/** The entry of a worker that only has a store. */
function notes(tag) {
  const name = `test::ShardedNotes${workersMade++}`;
  registerWorker({
    name,
    create(engine) {
      store = new DurableStore(engine, { worker: name, records: "notes", kind: "note", tag });
      return { serve: () => store.serve(), drain: (deadline) => store.drain(deadline) };
    },
  });
  return { name };
}
const note = (id, ...more) =>
  store.submit({
    keys: [store.keyOf(id), ...more],
    apply(draft) {
      for (const key of [store.keyOf(id), ...more]) draft.put(key, "1");
      draft.enqueue(store.ownJob(store.inboxOf("remind"), id, { runAt: Date.now() + 1, group: "all" }));
    },
  });
async function expectNotes(engine, ids) {
  const reminders = recorded(engine, "remind");
  await store.run("remind");
  await expect.poll(() => reminders).toEqual(ids);
  const found = [];
  for await (const { key } of store.list()) found.push(key);
  expect(found).toEqual(ids);
}

for (const [name, isAvailable, fresh] of [
  ["file", true, onFile],
  ["Redis", hasRedis, () => onRedis(redis)],
  ["Postgres", hasPostgres, () => onPostgres(postgres)],
]) {
  describe.skipIf(!isAvailable)(`on ${name}`, () => {
    it.each([
      [1, 3],
      [3, 1],
      [3, 2],
    ])("a store with shards: %i refuses %i, and stays whole", async (stored, other) => {
      const adapter = fresh();
      const [right, wrong] = [stored, other].map((shards) => deployment(stateOn(adapter, { shards })));
      await right.during((engine) => setAll(engine, 1));
      await expect(wrong.start()).rejects.toThrow(`Set shards: ${stored} on iii-state`);
      expect(await migrate(right, wrong)).toMatchObject({ code: 4, stderr: expect.stringContaining("in place") });
      expect(await right.during(getAll)).toEqual(SCOPES.map(() => 1));
    });

    it("of engines that start together with different counts, one runs", async () => {
      const adapter = fresh();
      const starts = await Promise.allSettled(
        [1, 2, 3].map((shards) => deployment(stateOn(adapter, { shards })).start()),
      );
      expect(starts.filter(({ status }) => status === "fulfilled")).toHaveLength(1);
    });

    it("iii migrate changes the count, with events, dead letters, timers and idempotency keys", async () => {
      const worker = notes("shop");
      const steps = [1, 4, 3, 1].map((shards) => deployment(stateOn(fresh(), { shards }), worker));
      await steps[0].during(async (engine) => {
        await bind(engine, "all", {});
        await bind(engine, "one", { scope: SCOPES[7], queue_config: { type: "fifo" } });
      });
      for (const step of range(3)) {
        await steps[step].during(async (engine) => {
          for (const value of [2 * step, 2 * step + 1]) await setAll(engine, value);
          for (const scope of [...SCOPES, undefined]) await replays(engine, scope, `${step}:${scope}`);
          await note(`note-${step}`, { scope: "{shop}:notes", key: `${step}` });
          recorded(engine, "fragile", () => Promise.reject(new Error("It broke.")));
          await bind(engine, "fragile", { key: "k", queue_config: { max_retries: 1 } });
          await set(engine, SCOPES[0], "k", 2 * step + 1);
          const stats = () => engine.call("engine::queue::topic_stats", { topic: "state:fragile" });
          await expect.poll(stats).toMatchObject({ depth: 0 });
        });
        expect(await migrate(steps[step], steps[step + 1])).toMatchObject({ code: 0 });
        await steps[step + 1].during(async (engine) => {
          expect(await getAll(engine)).toEqual(SCOPES.map(() => 2 * step + 1));
          for (const scope of [...SCOPES, undefined])
            for (const earlier of range(step + 1))
              expect(await replays(engine, scope, `${earlier}:${scope}`)).toBe(true);
        });
      }
      const engine = await steps[3].start();
      const [all, one] = [recorded(engine, "all"), recorded(engine, "one")];
      await bind(engine, "all", {});
      await bind(engine, "one", { scope: SCOPES[7] });
      const valuesOf = (events, scope) =>
        events.filter((each) => each.scope === scope).map(({ new_value }) => new_value);
      await expect.poll(() => valuesOf(one, SCOPES[7])).toEqual(range(6));
      for (const scope of SCOPES.slice(1)) await expect.poll(() => valuesOf(all, scope)).toEqual(range(6));
      await expectNotes(engine, ["note-0", "note-1", "note-2"]);
      const dead = await engine.call("engine::queue::dlq_messages", { topic: "state:fragile", limit: 100 });
      expect(dead).toHaveLength(3 + 2 * 2 * SCOPES.length);
    }, 60_000);
  });
}

it("jobs of transactions that wait through a migration are not overtaken by later ones", async () => {
  const queue_configs = { line: { type: "fifo", message_group_field: "group" } };
  const queues = queuesOn(onFile(), { queue_configs });
  const [from, to] = [1, 4].map((shards) => deployment(stateOn(onFile(), { shards }), queues));
  const relay = { queue: "state::transaction" };
  const send = (engine, n) =>
    engine.call("state::transaction", {
      writes: [{ type: "set", scope: SCOPES[n % 12], key: "k", value: n }],
      enqueue: [{ queue: "line", function_id: "work", data: { group: n % 12, n } }],
    });
  await from.during(async (engine) => {
    await engine.backends[0].adapter.transactional.outbox.control.setPaused({ queue: "relay" }, true);
    await Promise.all(range(12).map((n) => send(engine, n)));
  });
  expect(await migrate(from, to)).toMatchObject({ code: 0 });
  const engine = await to.start();
  const jobs = recorded(engine, "work");
  await Promise.all(range(12).map((n) => send(engine, 12 + n)));
  expect(jobs).toEqual([]);
  await engine.call("iii::queue::resume", relay);
  await expect.poll(() => jobs.length, { timeout: 20_000 }).toBe(24);
  for (const group of range(12))
    expect(jobs.filter((job) => job.group === group).map(({ n }) => n)).toEqual([group, 12 + group]);
}, 30_000);

it("a worker's records commit only with the scopes of its tag, and follow a new tag by iii move", async () => {
  const state = stateOn(onFile(), { shards: 4 });
  const [before, after] = ["users", "orders"].map((tag) => deployment(state, notes(tag)));
  await before.during(async () => {
    await note("a", { scope: "{users}:profiles", key: "k" });
    for (const scope of SCOPES)
      await expect(note("b", { scope, key: "k" })).rejects.toThrow("put {users} in the scope's name");
  });
  await expect(after.start()).rejects.toMatchObject({ code: "DATA_ELSEWHERE" });
  expect(await run(["move", "--config", after.config])).toMatchObject({ code: 0 });
  await expectNotes(await after.start(), ["a"]);
});

it("iii move takes scopes from one sharded entry to the right shards of another", async () => {
  const [first, second] = [stateOn(onFile(), { shards: 2 }), stateOn(onFile(), { shards: 3, scopes: ["tenant-*"] })];
  await deployment(first).during((engine) => setAll(engine, 1));
  const split = deployment(first, second);
  await expect(split.start()).rejects.toMatchObject({ code: "DATA_ELSEWHERE" });
  expect(await run(["move", "--config", split.config])).toMatchObject({ code: 0 });
  expect(await split.during(getAll)).toEqual(SCOPES.map(() => 1));
});

it("a backup has every shard's file, and a missing or renamed one is refused", async () => {
  const adapter = onFile();
  const sharded = deployment(stateOn(adapter, { shards: 3 }));
  const [backup, config] = [join(project(), "backup"), ["--config", sharded.config]];
  const fileOf = (number) => join(adapter.config.file_path, `state-${number}.sqlite`);
  await sharded.during((engine) => setAll(engine, 1));
  expect(await run(["backup", backup, "--stopped", ...config])).toMatchObject({ code: 0 });
  renameSync(fileOf(2), fileOf(4));
  await expect(sharded.start()).rejects.toThrow(`${fileOf(2)} is missing`);
  renameSync(fileOf(3), fileOf(2));
  renameSync(fileOf(4), fileOf(3));
  await expect(sharded.start()).rejects.toThrow("holds shard 3 of 3, not shard 2 of 3");
  rmSync(adapter.config.file_path, { recursive: true });
  expect(await run(["restore", backup, ...config])).toMatchObject({ code: 0 });
  expect(await sharded.during(getAll)).toEqual(SCOPES.map(() => 1));
});
