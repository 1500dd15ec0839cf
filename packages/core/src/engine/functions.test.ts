import { expect, test } from "vitest";
import { rawWorker } from "../../../../test-support/raw-worker.ts";
import { fail, hang, testEngine } from "../../../../test-support/test-engine.ts";

test("replicas take turns, the least busy first, and the function lasts until the last one leaves", async () => {
  const { worker, call, settle, crash } = await testEngine();
  const workers = [worker(), worker()];
  for (const [name, each] of workers.entries()) each.record("who", (payload) => (payload === "hang" ? hang() : name));
  await settle();
  expect([await call("who"), await call("who")].sort()).toEqual([0, 1]);
  const stuck = call("who", "hang").catch(({ code, reason }) => `${code} ${reason}`);
  const free = await call("who");
  expect(await call("who")).toBe(free);
  crash(workers[1 - free].iii);
  expect([await stuck, await call("who")]).toEqual(["invocation_stopped OUTCOME_UNKNOWN", free]);
  crash(workers[free].iii);
  await settle();
  await expect(call("who")).rejects.toMatchObject({ code: "function_not_found" });
});

test("a replica that does not answer a ping is passed over for one that came after it", async () => {
  const { engine, record, call } = await testEngine();
  rawWorker(engine).send({ type: "registerfunction", id: "who" });
  record("who", () => "alive");
  expect(await Promise.all([call("who"), call("who"), call("who")])).toEqual(["alive", "alive", "alive"]);
});

test("nobody can take a built-in id, or remove or answer for another worker", async () => {
  const { engine, record, bind, call, set, settle } = await testEngine();
  const events = record("state::onChange", () => "mine");
  bind("state", "state::onChange", {});
  const [trigger] = (await call("engine::registered-triggers::list")).registered_triggers;
  const other = rawWorker(engine);
  other.send({ type: "registerfunction", id: "state::set" });
  other.send({ type: "registertriggertype", id: "state", description: "" });
  other.send({ type: "unregisterfunction", id: "state::onChange" });
  other.send({ type: "unregistertrigger", id: trigger.id });
  other.send({ type: "reattach", previous_worker_id: [...engine.sessions.keys()][1], reattach_token: "guess" });
  expect(other.framesOf("error").map(({ error }) => error.code)).toEqual(["FUNCTION_ID_TAKEN", "TRIGGER_TYPE_TAKEN"]);
  await set("s", "k", 1);
  await settle();
  expect([events.length, await call("state::onChange")]).toEqual([1, "mine"]);
});

test("a failing void call is logged", async () => {
  const { iii, record, settle, warnings } = await testEngine();
  record("fails", () => fail());
  for (const function_id of ["fails", "missing"]) await iii.trigger({ function_id, action: { type: "void" } });
  await settle();
  expect(warnings.map(({ code }) => code).sort()).toEqual(["function_not_found", "invocation_failed"]);
});

test.each([
  ['{"type":"invokefunction","invocation_id":"1","function_id":"echo","data":NaN}', "deserialization_error"],
  ['{"type":"invokefunction","invocation_id":"1","function_id":"echo","data":1e999}', "INVALID_NUMBER"],
  [
    `{"type":"invokefunction","invocation_id":"1","function_id":"echo","data":${"[".repeat(129)}${"]".repeat(129)}}`,
    "NESTING_TOO_DEEP",
  ],
  ['{"type":"invokefunction","invocation_id":"1","function_id":7}', "deserialization_error"],
  [
    '{"type":"invokefunction","invocation_id":"1","function_id":"echo","action":{"type":"later"}}',
    "deserialization_error",
  ],
])("a bad call fails alone: %s", async (frame, code) => {
  const { engine, record, settle } = await testEngine();
  record("echo", (payload) => payload);
  await settle();
  const { send, framesOf } = rawWorker(engine);
  for (const each of ["", "[]", '{"type":{}}', '{"type":"registerfunction"}', frame]) send(each);
  send({ type: "invokefunction", invocation_id: "2", function_id: "echo", data: null });
  await settle();
  expect(framesOf("invocationresult")).toMatchObject([
    { invocation_id: "1", error: { code } },
    { invocation_id: "2", result: null },
  ]);
});

test("void writes that arrived before a close all apply", async () => {
  const { engine, call, settle } = await testEngine();
  const { send, session } = rawWorker(engine);
  for (let n = 0; n < 5000; n++)
    send({
      type: "invokefunction",
      function_id: "state::set",
      data: { scope: "s", key: `${n}`, value: n },
      action: { type: "void" },
    });
  session.closed(true);
  await settle();
  expect(await call("state::list", { scope: "s" })).toHaveLength(5000);
});

test("an enqueue waits for the state writes sent before it", async () => {
  const { engine, set, get, enqueue, record, settle } = await testEngine();
  const { transactional } = engine.backends[0].adapter;
  const { commit } = transactional;
  const held = [];
  transactional.commit = (batch) =>
    new Promise((resolve) => held.push(() => resolve(commit.call(transactional, batch))));
  const seen = [];
  const runs = record("run", async () => seen.push(await get("s", "k")));
  void set("s", "k", "written");
  void enqueue("q", "run", 1);
  await settle();
  expect(runs).toEqual([]);
  held[0]();
  await settle();
  expect(seen).toEqual(["written"]);
});
