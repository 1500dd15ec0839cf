import { randomUUID } from "node:crypto";
import { setImmediate as nextTurn } from "node:timers/promises";
import { describeQueueAdapter } from "@iii-ts/adapter-testkit";
import { deferred } from "@iii-ts/protocol";
import { registerWorker } from "@iii-ts/sdk";
import { describe, expect, it, onTestFinished } from "vitest";
import { engineWith, enqueue, recorded } from "../../../../../test-support/embedded-engine.ts";
import { registerAdapter } from "../../engine/adapter-registry.ts";
import { liftTransport } from "./lift.ts";

/** Keys subscriptions by id alone, and drops what nobody subscribes to. `carry` decides how a message travels. */
function pubSub(engine, carry = (_data, call) => call(_data), extras = {}) {
  const subscriptions = new Map();
  const sent = [];
  return {
    sent,
    subscriptions,
    async enqueue(topic, data) {
      sent.push({ topic, data });
      for (const each of [...subscriptions.values()]) {
        if (each.topic === topic) await carry(data, (copy) => engine.call(each.functionId, copy));
      }
    },
    async subscribe(topic, id, functionId) {
      await nextTurn();
      subscriptions.set(id, { topic, functionId });
    },
    unsubscribe: async (_topic, id) => void subscriptions.delete(id),
    ...extras,
  };
}

function overAWire(data, call) {
  const text = JSON.stringify(data);
  setImmediate(() => call(JSON.parse(text)));
}

async function start(carry = undefined, extras = {}, config = {}) {
  const name = randomUUID();
  let transport;
  registerAdapter({ kind: "queue", name, create: (engine) => (transport = pubSub(engine, carry, extras)) });
  const engine = await engineWith({ "iii-queue": { adapter: name, ...config }, "iii-worker-manager": { port: 0 } });
  return { engine, transport };
}

describeQueueAdapter("transport that delivers later, as JSON", {
  capabilities: ["routing"],
  open: ({ engine }) => liftTransport(engine, pubSub(engine, overAWire)),
});

it("refuses a payload above the transport's own limit", async () => {
  const { engine, transport } = await start(undefined, { limits: { bodyBytes: 100 } });
  await expect(enqueue(engine, "orders", "ship", "x".repeat(100))).rejects.toThrow(/VALUE_TOO_LARGE.*100/);
  expect(transport.sent).toEqual([]);
});

it("shows the transport each name and payload as the user gave it", async () => {
  const { engine, transport } = await start();
  await enqueue(engine, "orders", "ship", { order: 7 });
  await engine.call("iii::durable::publish", { topic: "news", data: [1] });
  expect(transport.sent).toMatchObject([
    { topic: "orders", data: { data: { order: 7 }, iii_job: { functionId: "ship" } } },
    { topic: "news", data: { data: [1] } },
  ]);
});

it("gives subscribers what another program sends through the transport", async () => {
  const { engine, transport } = await start();
  const received = recorded(engine, "read");
  await engine.registerTrigger({ type: "durable:subscriber", function_id: "read", config: { topic: "news" } });
  await transport.enqueue("news", { headline: "plain" });
  await expect.poll(() => received).toEqual([{ headline: "plain" }]);
});

it("keeps its functions from workers, even from one that knows their ids", async () => {
  const { engine, transport } = await start();
  await enqueue(engine, "orders", "ship", {});
  const iii = registerWorker(engine.addresses[0]);
  onTestFinished(() => iii.shutdown());
  const listed = await iii.trigger({ function_id: "engine::functions::list", payload: { include_internal: true } });
  expect(transport.subscriptions.size).toBeGreaterThan(0);
  for (const { functionId: function_id } of transport.subscriptions.values()) {
    expect(JSON.stringify(listed)).not.toContain(function_id);
    await expect(iii.trigger({ function_id, payload: {} })).rejects.toMatchObject({ code: "function_not_found" });
  }
});

it("says whether a failed enqueue may have been applied, and recovers", async () => {
  const { engine, transport } = await start();
  const shipped = recorded(engine, "ship");
  for (const [method, reason] of [
    ["subscribe", "NOT_APPLIED"],
    ["enqueue", "OUTCOME_UNKNOWN"],
  ]) {
    const working = transport[method];
    transport[method] = () => Promise.reject(new Error("down"));
    await expect(enqueue(engine, "orders", "ship", 1)).rejects.toThrow(reason);
    transport[method] = working;
  }
  await enqueue(engine, "orders", "ship", 2);
  await expect.poll(() => shipped).toEqual([2]);
});

const DURABLE = { guarantees: { survives: "process-kill", shared: false } };

describe.each([
  ["in memory", {}],
  ["that is durable", DURABLE],
])("a transport %s, delivering inside enqueue", (_kind, extras) => {
  it("answers before the handler does, even when handlers enqueue to their own full queue", async () => {
    const { engine } = await start(undefined, extras, { queue_configs: { steps: { concurrency: 1 } } });
    const gate = deferred();
    const steps = recorded(engine, "step", async (n) => {
      await gate.promise;
      if (n < 3) await enqueue(engine, "steps", "step", n + 1);
    });
    await enqueue(engine, "steps", "step", 1);
    gate.resolve();
    await expect.poll(() => steps).toEqual([1, 2, 3]);
  });

  it("moves an exhausted job to the dead twin, and goes on", async () => {
    const { engine, transport } = await start(undefined, extras, {
      queue_configs: { work: { concurrency: 1, max_retries: 1 } },
    });
    const tried = recorded(engine, "fail", () => Promise.reject(new Error("no")));
    await Promise.all([enqueue(engine, "work", "fail", 1), enqueue(engine, "work", "fail", 2)]);
    const buried = () => transport.sent.filter(({ topic }) => topic === "work:dead").map(({ data }) => data.data);
    await expect.poll(buried).toEqual([1, 2]);
    expect(tried).toEqual([1, 2]);
  });
});

it("answers a durable transport only when the job has ended, and refuses those left at shutdown", async () => {
  const fates = {};
  const carry = (message, call) =>
    void call(message).then(
      () => Object.assign(fates, { [message.data]: "forgotten" }),
      () => Object.assign(fates, { [message.data]: "kept" }),
    );
  const { engine } = await start(carry, DURABLE);
  const gate = deferred();
  const started = recorded(engine, "slow", () => gate.promise);
  await enqueue(engine, "work", "absent", "waiting");
  await enqueue(engine, "work", "slow", "running");
  await expect.poll(() => started).toEqual(["running"]);
  expect(fates).toEqual({});
  gate.resolve();
  await engine.shutdown();
  await expect.poll(() => fates).toEqual({ running: "forgotten", waiting: "kept" });
});
