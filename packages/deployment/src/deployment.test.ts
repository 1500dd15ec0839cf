import { openMemoryState } from "@iii-ts/adapter-memory";
import { deriveStateAdapter, notApplied, registerAdapter, silentLogger, z } from "@iii-ts/core";
import { expect, test, vi } from "vitest";
import { member, SOON } from "../../../test-support/fleet.ts";
import { deploymentOf, ROSTER_SCOPE } from "./index.ts";

/** A third party's store, with a clock that tests can put forward. Each engine has a link to it that can fail. */
registerAdapter({
  kind: "state",
  name: "linked",
  schema: z.any(),
  async create(engine, { link }) {
    const { store } = link();
    store.inner ??= await openMemoryState(engine);
    const inner = store.inner.transactional;
    const over = async (work) => {
      if (link().isDown) throw notApplied("The link is down.");
      return work();
    };
    const timed = async (work) => {
      const reply = await over(work);
      return { ...reply, now: reply.now + store.aheadMs };
    };
    const transactional = {
      outbox: inner.outbox,
      read: (...args) => timed(() => inner.read(...args)),
      scan: (...args) => timed(() => inner.scan(...args)),
      expiring: (...args) => timed(() => inner.expiring(...args)),
      async commit(batch) {
        const writes = batch.flatMap((commit) => commit.writes).filter(({ scope }) => scope === ROSTER_SCOPE);
        if (writes.some(({ entry }) => entry?.value.length > store.longestValue)) throw notApplied("It is full.");
        link().writes.push(...writes);
        return over(() => inner.commit(batch));
      },
    };
    const guarantees = { survives: "nothing", shared: store.isShared };
    return deriveStateAdapter({
      guarantees,
      transactional,
      listGroups: store.inner.listGroups,
      destroy: async () => {},
    });
  },
});

const newStore = (isShared = true) => ({ isShared, aheadMs: 0, longestValue: Infinity });

async function linked(store, options) {
  const link = { store, isDown: false, writes: [] };
  const started = await member({ name: "linked", config: { link: () => link } }, "memory", options);
  const written = (prefix) => link.writes.filter(({ key }) => key.startsWith(prefix));
  return { ...started, link, written, others: () => deploymentOf(started.engine).others.map(({ id }) => id) };
}

const functionIds = async ({ call }) =>
  (await call("engine::functions::list", { prefix: "shop::" })).functions.map(({ function_id }) => function_id);

test("an engine by itself writes nothing on an unshared store, and only a small heartbeat on a shared one", async () => {
  const [apart, alone] = await Promise.all([linked(newStore(false)), linked(newStore())]);
  for (const { worker } of [apart, alone]) worker().record("shop::add");
  await expect.poll(() => alone.written("").length, SOON).toBeGreaterThan(1);
  expect([await functionIds(apart), await functionIds(alone)]).toEqual([["shop::add"], ["shop::add"]]);
  expect(apart.written("")).toEqual([]);
  expect(
    alone.written("").filter(({ key, entry }) => !key.startsWith("heartbeat/") || entry.value.length > 500),
  ).toEqual([]);
  expect(await alone.call("state::list_groups")).toEqual({ groups: [] });
});

test("an engine that stops leaves at once, and one that dies when the store's clock says so", async () => {
  const store = newStore();
  store.aheadMs = -3_600_000;
  const [first, stopping, dying] = [await linked(store), await linked(store), await linked(store)];
  const ids = async () => (await first.engines()).map(({ id }) => id).sort();
  const idsOf = (...members) => members.map(({ engine }) => engine.local.id).sort();
  dying.worker().record("shop::add");
  const watcher = first.worker();
  const events = watcher.record("audit");
  watcher.bind("state", "audit", {});
  await expect.poll(() => functionIds(first), SOON).toEqual(["shop::add"]);
  expect(await ids()).toEqual(idsOf(first, stopping, dying));

  await stopping.engine.shutdown();
  expect(await ids()).toEqual(idsOf(first, dying));

  dying.link.isDown = true;
  expect(await ids()).toEqual(idsOf(first, dying));
  store.aheadMs += 7000;
  await expect.poll(ids, SOON).toEqual(idsOf(first));
  expect(await functionIds(first)).toEqual([]);

  const swept = () => first.written(`heartbeat/${dying.engine.local.id}`);
  await expect.poll(swept, SOON).toMatchObject([{ entry: undefined }]);
  await watcher.set("s", "k", 1);
  await expect.poll(() => events, SOON).toMatchObject([{ scope: "s" }]);
});

test("an outage of the store drops no engine, is logged once, and is not called healthy", async () => {
  const store = newStore();
  const warn = vi.fn();
  const [asked, other] = [await linked(store, { log: { ...silentLogger, warn } }), await linked(store)];
  other.worker().record("shop::add");
  await expect.poll(() => functionIds(asked), SOON).toEqual(["shop::add"]);
  const changes = vi.fn();
  deploymentOf(asked.engine).changes.add(changes);
  const complaints = () => warn.mock.calls.filter(([, message]) => message.includes("heartbeat")).length;

  for (const { link } of [asked, other]) link.isDown = true;
  store.aheadMs += 600_000;
  await expect.poll(complaints, SOON).toBe(1);
  expect(await functionIds(asked)).toEqual(["shop::add"]);
  expect((await asked.overview()).verdict.blind_spots).toContainEqual(
    expect.objectContaining({ code: "silent_engine" }),
  );

  for (const { link } of [asked, other]) link.isDown = false;
  other.worker().record("shop::pay");
  await expect.poll(() => functionIds(asked), SOON).toEqual(["shop::add", "shop::pay"]);
  expect([changes.mock.calls.length, complaints()]).toEqual([0, 1]);
});

test("an engine whose report does not fit stays listed, and is known to be silent", async () => {
  const store = newStore();
  store.longestValue = 1000;
  const [asked, large] = [await linked(store), await linked(store)];
  const { record } = large.worker();
  for (let n = 0; n < 100; n++) record(`shop::${crypto.randomUUID()}`);
  const codes = async () => (await asked.overview()).verdict.blind_spots.map(({ code }) => code);
  await expect.poll(() => large.engine.functions.available.size, SOON).toBeGreaterThan(100);
  await expect.poll(codes, SOON).toEqual(["silent_engine"]);
  expect(await asked.engines()).toHaveLength(2);
  store.longestValue = Infinity;
  await expect.poll(() => functionIds(asked), SOON).toHaveLength(100);
});

test("reports are written only when they change, and a heartbeat that cannot be read is passed over", async () => {
  const store = newStore();
  const [asked, other] = [await linked(store), await linked(store)];
  const expiresAt = Date.now() + 60_000;
  for (const value of ["[", '{"format":2}']) {
    const entry = { value, version: "1", expiresAt };
    await store.inner.transactional.commit([
      { checks: [], jobs: [], writes: [{ scope: ROSTER_SCOPE, key: `heartbeat/${value}`, entry }] },
    ]);
  }
  const { record, call } = other.worker();
  record("shop::add");
  await expect.poll(() => functionIds(asked), SOON).toEqual(["shop::add"]);
  const inventories = () => other.written("report/").filter(({ key }) => key.endsWith("inventory")).length;
  const [before, beats] = [inventories(), other.written("heartbeat/").length];
  await call("shop::add", {});
  await expect.poll(() => other.written("heartbeat/").length, SOON).toBeGreaterThan(beats + 1);
  expect([inventories(), asked.others()]).toEqual([before, [other.engine.local.id]]);
});
