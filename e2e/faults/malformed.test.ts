import { once } from "node:events";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { WebSocket } from "ws";
import { connect } from "../support/clients.ts";
import { engineForTest } from "../support/processes.ts";

const SEED = 20_300_101;
const TYPES = [
  "invokefunction",
  "invocationresult",
  "registerfunction",
  "unregisterfunction",
  "registertrigger",
  "unregistertrigger",
  "registertriggertype",
  "unregistertriggertype",
  "triggerregistrationresult",
  "reattach",
  "ping",
];
const FRAME_FIELDS = [
  "id",
  "invocation_id",
  "function_id",
  "trigger_type",
  "config",
  "data",
  "action",
  "metadata",
  "traceparent",
  "baggage",
  "error",
  "result",
  "description",
];
const REQUEST_FIELDS = [
  "scope",
  "key",
  "value",
  "ops",
  "type",
  "path",
  "by",
  "queue",
  "topic",
  "data",
  "function_id",
  "message_id",
  "writes",
  "checks",
  "enqueue",
  "publish",
  "jobs",
  "cursor",
  "limit",
  "offset",
  "status",
  "ttl_ms",
  "delay_ms",
  "run_at",
  "priority",
  "keep_result",
  "dedup_key",
  "expression",
  "queue_config",
  "id",
  "name",
  "prefix",
  "progress",
  "trigger_type",
  "config",
  "version",
  "message",
];

/** Words that get a request past its first checks, beside values that are merely odd. */
const WORDS = [
  "",
  "a",
  "set",
  "update",
  "append",
  "increment",
  "waiting",
  "state",
  "cron",
  "durable:subscriber",
  "* * * * * *",
  "void",
  "enqueue",
  "__proto__",
  "toString",
  "\0",
  "\ud800",
];
const { anything, request } = fc.letrec((tie) => ({
  anything: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(...WORDS),
    fc.constantFrom(...WORDS),
    fc.constantFrom(null, true, 0, 1, -1, 0.5, 2 ** 53, 1e308),
    fc.array(tie("anything"), { maxLength: 3 }),
    tie("request"),
    fc.constant({ toString: 0, toJSON: 0, length: 9e9 }),
  ),
  request: fc.dictionary(fc.constantFrom(...REQUEST_FIELDS), tie("anything"), { maxKeys: 4 }),
}));
const plausible = request.map((odd) => ({
  scope: "a",
  key: "a",
  value: 1,
  queue: "a",
  topic: "a",
  function_id: "a",
  message_id: "a",
  data: 1,
  ops: [],
  ...odd,
}));

function framesFor(functionIds) {
  const call = fc.record({
    type: fc.constant("invokefunction"),
    invocation_id: fc.uuid(),
    function_id: fc.constantFrom(...functionIds),
    data: fc.oneof(plausible, plausible, anything),
  });
  const trigger = fc.record({
    type: fc.constant("registertrigger"),
    id: fc.uuid(),
    function_id: fc.constant("a"),
    trigger_type: fc.constantFrom("state", "cron", "durable:subscriber"),
    config: fc.oneof(plausible, anything),
  });
  const odd = fc
    .tuple(fc.oneof(fc.constantFrom(...TYPES), anything), fc.dictionary(fc.constantFrom(...FRAME_FIELDS), anything))
    .map(([type, fields]) => ({ id: "a", ...fields, type }));
  const whole = fc.oneof(call, call, call, trigger, odd, odd).map((frame) => JSON.stringify(frame));
  const cut = fc.tuple(whole, fc.nat()).map(([text, at]) => text.slice(0, at % text.length));
  return fc.oneof({ arbitrary: whole, weight: 12 }, cut, fc.uint8Array());
}

test("malformed frames get clear errors, and the engine keeps serving its other clients", async () => {
  const engine = await engineForTest({
    config: { workers: ["iii-state", "iii-queue", "iii-cron"].map((name) => ({ name })) },
  });
  const { call, set, listen } = connect(engine);
  const events = listen("state", "bystander", { scope: "bystander" });
  const { functions } = await call("engine::functions::list", { include_internal: true });
  // What is left out would rightly act on the bystander, or write to the log.
  const ids = functions.map(({ function_id }) => function_id).filter((id) => !/bystander|engine::log/.test(id));

  const socket = new WebSocket(engine.url);
  onTestFinished(() => socket.terminate());
  await once(socket, "open");
  const [unanswered, crashes] = [new Set(), []];
  socket.on("message", (bytes) => {
    const { type, invocation_id, function_id, error } = JSON.parse(bytes);
    if (type === "invokefunction")
      socket.send(JSON.stringify({ type: "invocationresult", invocation_id, function_id }));
    unanswered.delete(invocation_id);
    // A stack, or a backend's failure, means that a check let something through.
    if (
      error?.stacktrace ||
      error?.reason === "OUTCOME_UNKNOWN" ||
      /Cannot (read|convert)|not a function/.test(error?.message)
    )
      crashes.push([function_id, error.message]);
  });

  const frames = fc.sample(framesFor(ids), { seed: SEED, numRuns: 6000 });
  for (const [index, frame] of frames.entries()) {
    const [, id] = /^{"type":"invokefunction","invocation_id":"([\w-]{36})"/.exec(frame) ?? [];
    if (id) unanswered.add(id);
    socket.send(frame);
    if (index % 500 === 0) await set("bystander", "k", index);
  }
  await expect.poll(() => [unanswered.size, events.length]).toEqual([0, 12]);
  expect([socket.readyState, crashes]).toEqual([WebSocket.OPEN, []]);
  expect(await engine.terminate()).toMatchObject({ code: 0, stderr: "" });
});
