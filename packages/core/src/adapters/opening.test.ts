import { randomUUID } from "node:crypto";
import { z } from "@iii-ts/core";
import { expect, it } from "vitest";
import { engineWith, enqueue, recorded } from "../../../../test-support/embedded-engine.ts";
import { settings } from "../config/schema.ts";
import { registerAdapter } from "../engine/adapter-registry.ts";
import { adapterSelection } from "../engine/backends.ts";
import { openMemoryQueue } from "../queue/memory/memory-queue.ts";
import { wrapAdapter } from "./wrap.ts";

function named(create, { kind = "queue", schema = undefined } = {}) {
  const name = randomUUID();
  registerAdapter({ kind, name, schema, create });
  return name;
}

const start = (adapter) => engineWith({ "iii-queue": { adapter } });

function counted() {
  const counts = { opened: 0, destroyed: 0 };
  const name = named((engine) => {
    counts.opened++;
    return { ...openMemoryQueue(engine), destroy: async () => void counts.destroyed++ };
  });
  return { name, counts };
}

const transport = named((engine) => {
  const functions = new Map();
  return {
    enqueue: (topic, data) => engine.call(functions.get(topic), data),
    subscribe: (topic, _id, functionId) => void functions.set(topic, functionId),
    unsubscribe: (topic, _id) => void functions.delete(topic),
  };
});

it.each([
  ["state", undefined, "returned nothing. A state adapter has the methods get, set,"],
  ["state", { get() {}, set() {}, delete() {}, list() {}, destroy() {} }, "without update, listGroups."],
  ["queue", "memory", "without enqueue, subscribe, unsubscribe, destroy."],
  ["queue", { enqueue(_jobs) {}, subscribe() {}, unsubscribe() {} }, "without destroy. A queue adapter"],
  ["queue", { enqueue(_topic, _data) {}, subscribe() {} }, "without unsubscribe. A queue transport"],
])("names what a %s factory's result lacks: %j", async (kind, made, message) => {
  const adapter = named(() => made, { kind });
  const starting = engineWith({ [`iii-${kind}`]: { adapter } });
  await expect(starting).rejects.toThrow(adapter);
  await expect(starting).rejects.toThrow(message);
});

it.each([
  ["throws", (opening) => opening.then(() => Promise.reject(new Error("no")))],
  ["throws before its inner adapter is open", () => Promise.reject(new Error("no"))],
  ["destroys it and throws", async (opening) => (await opening).destroy().then(() => Promise.reject(new Error("no")))],
  ["returns nothing", async (opening) => void (await opening)],
])("destroys the inner adapter once when a factory %s", async (_how, finish) => {
  const { name, counts } = counted();
  await expect(start(named((engine) => finish(engine.openAdapter("queue", name))))).rejects.toThrow("no");
  expect(counts).toEqual({ opened: 1, destroyed: 1 });
});

it("refuses an adapter that wraps itself, directly, through another or with a changing config", async () => {
  const direct = named((engine) => engine.openAdapter("queue", direct));
  const first = named((engine) => engine.openAdapter("queue", second));
  const second = named((engine) => engine.openAdapter("queue", first));
  const growing = named((engine, { n }) => engine.openAdapter("queue", { name: growing, config: { n: n + 1 } }), {
    schema: settings({ n: z.number().default(0) }),
  });
  await expect(start(direct)).rejects.toThrow(`wraps itself (${direct} > ${direct})`);
  await expect(start(first)).rejects.toThrow(`wraps itself (${first} > ${second} > ${first})`);
  await expect(start(growing)).rejects.toThrow("wraps itself");
});

it("lets one wrapper be used twice in a chain, and two inner adapters be opened at once", async () => {
  const { name, counts } = counted();
  const pair = named(async (engine) => {
    const [main, spare] = await Promise.all([name, name].map((each) => engine.openAdapter("queue", each)));
    return wrapAdapter(main, { destroy: () => main.destroy().then(spare.destroy) });
  });
  const wrapper = named((engine, { inner_adapter }) => engine.openAdapter("queue", inner_adapter), {
    schema: settings({ inner_adapter: adapterSelection }),
  });
  const around = (inner_adapter) => ({ name: wrapper, config: { inner_adapter } });
  await (await start(around(around(pair)))).shutdown();
  expect(counts).toEqual({ opened: 2, destroyed: 2 });
});

it("keeps the optional parts of a queue adapter that is a class", async () => {
  class Inner {
    #queue;
    constructor(engine) {
      this.#queue = openMemoryQueue(engine);
    }
    get inspect() {
      return this.#queue.inspect;
    }
    enqueue(jobs) {
      return this.#queue.enqueue(jobs);
    }
    subscribe(...args) {
      return this.#queue.subscribe(...args);
    }
    unsubscribe() {}
    destroy() {
      return this.#queue.destroy();
    }
  }
  const engine = await engineWith({});
  const wrapper = wrapAdapter(new Inner(engine), { async unsubscribe() {} });
  await wrapper.enqueue([{ to: { queue: "q" }, id: "a", body: "1", enqueuedAt: 0 }]);
  expect(await wrapper.inspect.stats({ queue: "q" })).toMatchObject({ waiting: 1 });
  await wrapper.destroy();
});

it("lets a transport wrap a transport", async () => {
  const seen = [];
  const engine = await start(
    named(async (engine) => {
      const inner = await engine.openTransport(transport);
      return { ...inner, enqueue: (...args) => seen.push(args[0]) && inner.enqueue(...args) };
    }),
  );
  const shipped = recorded(engine, "ship");
  await enqueue(engine, "orders", "ship", 7);
  await expect.poll(() => shipped).toEqual([7]);
  expect(seen).toEqual(["orders"]);
});

it("refuses a transport around a full queue adapter", async () => {
  const { name, counts } = counted();
  await expect(start(named((engine) => engine.openTransport(name)))).rejects.toThrow("not a three-method transport");
  const mixed = named(async (engine) => ({ ...(await engine.openAdapter("queue", name)), enqueue(_topic, _data) {} }));
  await expect(start(mixed)).rejects.toThrow("Open the inner one with openTransport");
  expect(counts).toEqual({ opened: 2, destroyed: 2 });
});
