import { randomUUID } from "node:crypto";
import { expect, it } from "vitest";
import { engineWith, enqueue, recorded } from "../../../../test-support/embedded-engine.ts";
import { registerAdapter } from "../engine/adapter-registry.ts";
import { openMemoryQueue } from "../queue/memory/memory-queue.ts";
import { liftTransport } from "../queue/transport/lift.ts";
import { wrapAdapter } from "./wrap.ts";

function named(create) {
  const name = randomUUID();
  registerAdapter({ kind: "queue", name, create });
  return name;
}

function transport(engine) {
  const functions = new Map();
  return {
    enqueue: (topic, data) => engine.call(functions.get(topic), data),
    subscribe: (topic, _id, functionId) => void functions.set(topic, functionId),
    unsubscribe: (topic, _id) => void functions.delete(topic),
    async destroy() {},
  };
}

/** As a tracing or retrying decorator does. */
function decorated(inner) {
  const decorate = (name) => [name, (...args) => inner[name](...args)];
  return Object.fromEntries(["enqueue", "subscribe", "unsubscribe", "destroy"].map(decorate));
}

const start = (create) => engineWith({ "iii-queue": { adapter: named(create) } });
const plain = named(transport);
const declared = named((engine) => ({ ...openMemoryQueue(engine), shape: "adapter" }));
const twoParameters = { enqueue(_topic, _data) {} };

it.each([
  ["a declared transport", (engine) => ({ ...decorated(transport(engine)), shape: "transport" })],
  ["a declared adapter", (engine) => ({ ...decorated(openMemoryQueue(engine)), shape: "adapter" })],
  ["a transport passed through wrapAdapter", (engine) => wrapAdapter(transport(engine), {})],
  ["a wrapper of an opened transport", async (engine) => decorated(await engine.openTransport(plain))],
  ["a wrapper of an opened adapter", async (engine) => decorated(await engine.openAdapter("queue", plain))],
  ["an opened transport, lifted by hand", async (engine) => liftTransport(engine, await engine.openTransport(plain))],
])("delivers through %s", async (_name, create) => {
  const engine = await start(create);
  const ran = recorded(engine, "run");
  await enqueue(engine, "work", "run", 1);
  await expect.poll(() => ran).toEqual([1]);
});

it.each([
  ["a transport that hides its parameters", (engine) => decorated(transport(engine)), 'shape: "transport"'],
  ["an adapter that hides its parameters", (engine) => decorated(openMemoryQueue(engine)), 'shape: "adapter"'],
  ["a mix of both shapes", (engine) => ({ ...openMemoryQueue(engine), ...twoParameters }), 'shape: "adapter"'],
  ["an unknown shape", (engine) => ({ ...transport(engine), shape: "pubsub" }), 'the shape "pubsub"'],
  [
    "a transport's method put over an adapter",
    async (engine) => wrapAdapter(await engine.openAdapter("queue", declared), twoParameters),
    "openTransport",
  ],
])("refuses %s", async (_name, create, remedy) => {
  await expect(start(create)).rejects.toThrow(remedy);
});
