import { randomUUID } from "node:crypto";
import { openMemoryState } from "@iii-ts/adapter-memory";
import { describeStateAdapter } from "@iii-ts/adapter-testkit";
import { describe, expect, it } from "vitest";
import { engineWith, recorded } from "../../../../../test-support/embedded-engine.ts";
import { wrapAdapter } from "../../adapters/wrap.ts";
import { registerAdapter } from "../../engine/adapter-registry.ts";
import { deriveStateAdapter } from "../derive.ts";

const seal = (text) => text && JSON.stringify(`sealed:${Buffer.from(text).toString("base64")}`);
const unseal = (text) => text && Buffer.from(JSON.parse(text).slice("sealed:".length), "base64").toString();
const KEY = { scope: "s", key: "k" };

function sealing(inner) {
  return {
    get: async (scope, key) => unseal(await inner.get(scope, key)),
    async set(scope, key, value) {
      return { before: unseal((await inner.set(scope, key, seal(value))).before), after: value };
    },
  };
}

function sealingCommits(store) {
  const recoded = (entry, recode) => entry && { ...entry, value: recode(entry.value) };
  const unsealed = (page) => ({ ...page, entries: page.entries.map((entry) => recoded(entry, unseal)) });
  const sealed = (write) => ({ ...write, entry: recoded(write.entry, seal) });
  return {
    ...store,
    read: (...args) => store.read(...args).then(unsealed),
    scan: (...args) => store.scan(...args).then(unsealed),
    commit: (batch) => store.commit(batch.map((commit) => ({ ...commit, writes: commit.writes.map(sealed) }))),
  };
}

/** Written without the help of core, as far as core can tell. */
class HandWritten {
  #store;
  constructor(store) {
    this.#store = store;
    const { read, scan, commit } = store.transactional;
    const unknown = (method) => method.bind(store.transactional);
    this.transactional = { ...store.transactional, read: unknown(read), scan: unknown(scan), commit: unknown(commit) };
  }
  get(scope, key) {
    return this.#store.get(scope, key);
  }
  set(scope, key, value) {
    return this.#store.set(scope, key, value);
  }
  delete(scope, key) {
    return this.#store.delete(scope, key);
  }
  update(...args) {
    return this.#store.update(...args);
  }
  list(scope, prefix) {
    return this.#store.list(scope, prefix);
  }
  listGroups() {
    return this.#store.listGroups();
  }
  destroy() {
    return this.#store.destroy();
  }
}

class Subclass extends HandWritten {
  async get(scope, key) {
    return unseal(await super.get(scope, key));
  }
  async set(scope, key, value) {
    return { before: unseal((await super.set(scope, key, seal(value))).before), after: value };
  }
}

function named(create) {
  const name = randomUUID();
  registerAdapter({ kind: "state", name, create });
  return name;
}

/** Runs `iii-state` on a wrapper around a memory store. `opened` gives an adapter as `openAdapter` does. */
async function start(wrap) {
  let store;
  const name = named((engine) => {
    store = openMemoryState(engine);
    const opened = (adapter) =>
      engine.openAdapter(
        "state",
        named(() => adapter),
      );
    return wrap(store, opened);
  });
  const engine = await engineWith({ "iii-state": { adapter: name } });
  return { engine, store, adapter: engine.backends[0].adapter };
}

async function expectSealed({ engine, store }) {
  const events = recorded(engine, "watch");
  await engine.registerTrigger({ type: "state", function_id: "watch", config: { scope: "s" } });
  await engine.call("state::set", { ...KEY, value: { n: 1 } });
  expect(await store.get("s", "k")).toBe(seal('{"n":1}'));
  const updated = await engine.call("state::update", { ...KEY, ops: [{ type: "increment", path: "n", by: 1 }] });
  expect(updated).toEqual({ old_value: { n: 1 }, new_value: { n: 2 } });
  expect(await store.get("s", "k")).toBe(seal('{"n":2}'));
  expect(await engine.call("state::get", KEY)).toEqual({ n: 2 });
  expect(await engine.call("state::list", { scope: KEY.scope })).toEqual([{ n: 2 }]);
  expect(await engine.call("state::delete", KEY)).toEqual({ n: 2 });
  await expect.poll(() => events.map((event) => event.old_value)).toEqual([null, { n: 1 }, { n: 2 }]);
}

const spread = (inner) => ({ ...inner, ...sealing(inner) });
const inherited = (inner) => Object.assign(Object.create(inner), sealing(inner));

describe("a wrapper that overrides get and set", () => {
  it.each([
    ["wrapAdapter", (store) => wrapAdapter(store, sealing(store))],
    ["wrapAdapter and a spread", (store) => wrapAdapter(store, spread(store))],
    ["wrapAdapter around a class", (store) => wrapAdapter(new HandWritten(store), sealing(store))],
    ["a spread", spread],
    ["a spread of an opened class", async (store, opened) => spread(await opened(new HandWritten(store)))],
    [
      "a spread of the transactional part too",
      (store) => ({ ...spread(store), transactional: { ...store.transactional } }),
    ],
    ["Object.create", inherited],
    ["Object.create on an opened class", async (store, opened) => inherited(await opened(new HandWritten(store)))],
    ["assignment to the inner adapter", async (store, opened) => Object.assign(await opened(store), sealing(store))],
    ["a subclass", (store) => new Subclass(store)],
    ["a subclass inside another wrapper", (store) => wrapAdapter(new Subclass(store), {})],
  ])("through %s is never bypassed, and says what it gave up", async (_how, wrap) => {
    const running = await start(wrap);
    await expectSealed(running);
    expect(running.adapter.transactional).toBeUndefined();
    expect(running.adapter.guarantees.notes.join()).toContain("transactional part that it inherits is not used");
  });

  it("refuses an inherited update where another engine could write in between", async () => {
    const guarantees = { survives: "nothing", shared: true };
    const { engine, store, adapter } = await start((inner) => ({ ...spread(inner), guarantees }));
    await expect(engine.call("state::update", { ...KEY, ops: [] })).rejects.toMatchObject({ code: "UNSUPPORTED" });
    expect(await store.get("s", "k")).toBeUndefined();
    expect(adapter.guarantees.notes.join()).toContain("state::update is refused");
  });

  it("is refused if its base class hides the overrides", async () => {
    class Base {
      constructor(store) {
        Object.assign(this, store);
      }
    }
    class Hidden extends Base {
      set() {}
    }
    await expect(start((store) => new Hidden(store))).rejects.toThrow("set of the adapter class Hidden is hidden");
  });
});

describe("a wrapper of the transactional part", () => {
  const wrapped = (store) => ({ transactional: sealingCommits(store.transactional) });

  it.each([
    ["wrapAdapter", (store) => wrapAdapter(store, wrapped(store))],
    ["a spread", (store) => ({ ...store, ...wrapped(store) })],
    ["deriveStateAdapter", (store) => deriveStateAdapter({ ...store, ...wrapped(store) })],
    ["overriding both", (store) => ({ ...spread(store), ...wrapped(store) })],
  ])("through %s keeps it", async (_how, wrap) => {
    const running = await start(wrap);
    await expectSealed(running);
    expect(running.adapter.transactional).toBeDefined();
  });

  it("is not bypassed by an outer wrapper that uses the plain methods", async () => {
    const running = await start(async (store, opened) => {
      const middle = await opened({ ...store, ...wrapped(store) });
      return wrapAdapter(middle, { set: (...args) => middle.set(...args) });
    });
    await expectSealed(running);
  });
});

it("keeps the transactional part of a class whose values are left alone", async () => {
  const { engine } = await start((store) => wrapAdapter(new HandWritten(store), { listGroups: async () => ["mine"] }));
  await engine.call("state::set", { ...KEY, value: 1, ttl_ms: 60_000 });
  expect(await engine.call("state::get_entry", KEY)).toMatchObject({ value: 1 });
  expect(await engine.call("state::list_groups", {})).toEqual({ groups: ["mine"] });
});

describeStateAdapter("sealing wrapper", {
  capabilities: [],
  open({ engine }) {
    const store = openMemoryState(engine);
    return wrapAdapter(store, sealing(store));
  },
});
