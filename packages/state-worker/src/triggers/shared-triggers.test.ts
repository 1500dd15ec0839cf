import { deferred } from "@iii-ts/core/protocol";
import { expect, test, vi } from "vitest";
import { fail, hang, restartableEngine, testEngine } from "../../../../test-support/test-engine.ts";

const UPDATES = { event_types: ["state:updated"] };

/** Starts a worker with one trigger for the function `seen`. */
async function start(t, config = {}, handler = undefined, metadata = undefined) {
  const worker = t.worker();
  const events = worker.record("seen", handler);
  const trigger = worker.bind("state", "seen", { scope: "s", ...config }, metadata);
  await t.settle();
  const stop = async () => {
    t.crash(worker.iii);
    await t.settle();
  };
  const unregister = async () => {
    trigger.unregister();
    await t.settle();
    await stop();
  };
  return { stop, unregister, values: () => events.map(({ new_value }) => new_value) };
}

async function write(t, ...pairs) {
  for (const [key, value] of pairs) await t.set("s", key, value);
  await t.settle();
}

const bindingsOf = async (t) =>
  (await t.call("engine::queue::overview", {})).inboxes.filter(({ kind }) => kind === "state");

test("a change that is skipped for a replaced trigger is logged", async () => {
  const t = await testEngine();
  await (await start(t)).stop();
  const second = await start(t, UPDATES);
  await write(t, ["a", "a1"], ["a", "a2"], ["b", "b1"]);
  await second.stop();
  expect([second.values(), (await start(t)).values()]).toEqual([["a2"], ["b1"]]);
  expect(t.warnings.filter(({ message }) => /skipped/.test(message))).toMatchObject([
    { function_id: "seen", key: "a", event_type: "state:created" },
  ]);
});

test("each change runs under the policy and metadata of the trigger that takes it", async () => {
  const t = await testEngine();
  const attempts = [];
  const note = ({ new_value }, { name }) => attempts.push(`${name}:${new_value}`) && fail();
  await start(t, { event_types: ["state:created"], queue_config: { maxRetries: 1 } }, note, { name: "first" });
  await start(t, { ...UPDATES, queue_config: { maxRetries: 2 } }, note, { name: "later" });
  await write(t, ["a", 1], ["a", 2]);
  await t.clock.advance("1m");
  expect(attempts).toEqual(["first:1", "later:2", "later:2"]);
});

test("when the newest replica leaves, the queue_config of those that stay is back in force", async () => {
  const t = await testEngine();
  const first = await start(t, { queue_config: { maxRetries: 1 } }, () => fail());
  await (await start(t, { queue_config: { maxRetries: 5 } })).stop();
  await write(t, ["a", 1]);
  await t.clock.advance("1h");
  expect(first.values()).toEqual([1]);
});

test("a trigger that stops being fifo keeps the order of its backlog, and then runs keys side by side", async () => {
  const t = await testEngine();
  await (await start(t, { queue_config: { type: "fifo" } })).stop();
  await write(t, ["a", "a1"], ["b", "b1"]);
  const gate = deferred();
  const second = await start(t, {}, ({ new_value }) => ({ a1: gate.promise, a2: hang() })[new_value]);
  await write(t, ["b", "b2"]);
  gate.resolve();
  await t.clock.advance("2s");
  await write(t, ["a", "a2"], ["b", "b3"]);
  expect(second.values()).toEqual(["a1", "b1", "b2", "a2", "b3"]);
});

test("a job that is set aside keeps its id, can be looked up and redriven, and survives a restart", async () => {
  const restart = restartableEngine();
  const before = await restart();
  const ids = [];
  const first = await start(before, {}, (_event, { job_id }) => ids.push(job_id) && hang());
  await start(before, UPDATES);
  await write(before, ["a", 1]);
  await first.stop();
  const t = await restart();
  const address = { queue: "state:seen", message_id: ids[0] };
  const [aside] = (await bindingsOf(t)).filter(({ aside_of, waiting }) => aside_of && waiting === 1);
  expect(aside).toMatchObject({ name: "state:seen", function_id: "seen", filter: { scope: "s" }, served: false });
  expect(await t.call("iii::queue::get_job", address)).toMatchObject({ status: "waiting" });
  await start(t, { queue_config: { maxRetries: 1 } }, (_event, { job_id }) => ids.push(job_id) === 2 && fail());
  expect(await t.call("iii::queue::redrive_message", address)).toMatchObject({ redriven: 1 });
  await t.settle();
  expect(ids).toEqual([ids[0], ids[0], ids[0]]);
});

test.each([
  ["its offline_retention is over", (t, first) => first.stop().then(() => t.clock.advance("70m"))],
  ["it is unregistered", (_t, first) => first.unregister()],
  [
    "its aside is removed",
    async (t, first) => {
      await first.stop();
      const [{ binding_id }] = (await bindingsOf(t)).filter(({ aside_of }) => aside_of);
      expect(await t.call("iii::queue::remove_binding", { binding_id })).toEqual({ removed: true });
    },
  ],
])("a trigger collects no more once %s, and the one that shares its inbox goes on", async (_when, end) => {
  const t = await testEngine({ state: { offline_retention: "1h" } });
  const first = await start(t);
  const second = await start(t, { key_prefix: "a" });
  await end(t, first);
  await t.settle();
  await second.stop();
  await write(t, ["a", "a1"], ["b", "missed"]);
  expect((await start(t, { key_prefix: "a" })).values()).toEqual(["a1"]);
  const again = await start(t);
  await write(t, ["b", "b2"]);
  expect(again.values()).toEqual(["b2"]);
});

test("unregistering a trigger leaves the inbox that it shares to one that is away", async () => {
  const t = await testEngine();
  await (await start(t)).stop();
  await (await start(t, UPDATES)).unregister();
  await write(t, ["a", 1]);
  expect((await start(t)).values()).toEqual([1]);
});

test("a shared backlog is still delivered after every trigger has outlasted offline_retention", async () => {
  const t = await testEngine({ state: { offline_retention: "1h" } });
  await (await start(t)).stop();
  await (await start(t, { key: "a" })).stop();
  await write(t, ["a", "kept"]);
  await t.clock.advance("70m");
  await write(t, ["a", "missed"]);
  expect((await start(t, { key: "a" })).values()).toEqual(["kept"]);
});

test("a sweep that falls within a jump of the clock stops no trigger", async () => {
  const t = await testEngine({ state: { offline_retention: "1h" } });
  const first = await start(t);
  await t.clock.advance("149s");
  await first.stop();
  const jump = vi.spyOn(t.engine.clock, "now");
  const target = t.clock.now() + 1000;
  jump.mockReturnValue(target + 24 * 3_600_000);
  const stepped = t.engine.clock.step(target);
  await t.settle();
  jump.mockRestore();
  await write(t, ["a", 1]);
  expect([stepped, (await start(t)).values()]).toEqual([true, [1]]);
});

test("the backlog of an unregistered trigger goes to its successor, and the rest stays for its return", async () => {
  const t = await testEngine();
  const first = await start(t);
  await t.call("iii::queue::pause", { queue: "state:seen" });
  await write(t, ["a", "a1"], ["b", "b1"]);
  await t.clock.advance(1);
  await first.unregister();
  await t.call("iii::queue::resume", { queue: "state:seen" });
  const second = await start(t, { key: "a" });
  await write(t, ["a", "a2"], ["b", "missed"]);
  expect([second.values(), (await start(t)).values()]).toEqual([["a1", "a2"], ["b1"]]);
});

test("removing the aside of a trigger that was rolled back ends it", async () => {
  const t = await testEngine();
  await start(t, UPDATES);
  await (await start(t)).stop();
  const [{ binding_id }] = (await bindingsOf(t)).filter(({ aside_of }) => aside_of);
  await t.call("iii::queue::remove_binding", { binding_id });
  await write(t, ["a", 1]);
  expect((await bindingsOf(t)).filter(({ aside_of, waiting }) => aside_of || waiting)).toEqual([]);
});
