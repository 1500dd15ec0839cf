import { deferred, ENQUEUE_FUNCTION, LIMITS } from "@iii-ts/protocol";
import { expect, test } from "vitest";
import { listeningEngine } from "../../../../test-support/listening-engine.ts";
import { connect } from "../../test-support/clients.ts";
import { InvocationError, NoRetryError, RetryAfterError, TriggerAction } from "../index.ts";

const nested = (levels) => JSON.parse(`${"[".repeat(levels)}${"]".repeat(levels)}`);
const cyclic = {};
cyclic.self = cyclic;
const UNSENDABLE = [
  ["MESSAGE_TOO_LARGE", () => "x".repeat(LIMITS.messageBytes)],
  ["NESTING_TOO_DEEP", () => nested(200)],
  ["NESTING_TOO_DEEP", () => cyclic],
  ["INVALID_NUMBER", () => ({ ratio: Number.NaN })],
];

test("payload, metadata and result pass between workers unchanged", async () => {
  const { url } = await listeningEngine();
  const worker = connect(url);
  worker.iii.registerFunction("both", (payload, metadata) => ({ payload, metadata }));
  worker.iii.registerFunction({ id: "same" }, async (payload) => payload);
  await worker.synced();
  const { call } = connect(url);
  const payload = { id: 2n ** 63n - 1n, list: [], text: "héllo 🙂" };
  expect(await call("both", payload, { metadata: { by: "ada" } })).toEqual({ payload, metadata: { by: "ada" } });
  expect(await call("same", null)).toBeNull();
  expect(await call("same", null, { payload: undefined })).toBeUndefined();
  expect(await call("echo", { value: nested(128) })).toEqual({ value: nested(128) });
});

test("an enqueue carries its job options, and a void call gets no answer", async () => {
  const { engine, url } = await listeningEngine();
  const seen = [];
  engine.registerFunction(ENQUEUE_FUNCTION, (job) => ({ messageReceiptId: String(seen.push(job)) }));
  engine.registerFunction("note", (payload) => seen.push(payload));
  const { call } = connect(url);
  expect(await call("note", "first", { action: TriggerAction.Void() })).toBeUndefined();
  const action = TriggerAction.Enqueue({ queue: "mail", delay_ms: 5 });
  expect(await call("send", { to: "ada" }, { action })).toEqual({ messageReceiptId: "2" });
  expect(seen).toMatchObject(["first", { queue: "mail", delay_ms: 5, function_id: "send", data: { to: "ada" } }]);
});

test.each([
  [Object.assign(new Error("boom"), { code: "E_MINE" }), "boom", "E_MINE"],
  [new NoRetryError("bad address"), "NO_RETRY: bad address", "NO_RETRY"],
  [new RetryAfterError(1500, "busy"), "RETRY_AFTER 1500: busy", "RETRY_AFTER"],
  ["plain text", "plain text", undefined],
  [Object.create(null), "[Object: null prototype] {}", undefined],
  [null, "null", undefined],
])("what a handler throws reaches the caller: case %#", async (thrown, message, reason) => {
  const { iii, call } = connect((await listeningEngine()).url);
  iii.registerFunction("fail", () => Promise.reject(thrown));
  const error = await call("fail").catch((error) => error);
  expect(error).toBeInstanceOf(InvocationError);
  expect(error).toMatchObject({ code: "invocation_failed", reason, function_id: "fail" });
  expect(error.message).toBe(`invocation_failed: ${message}`);
});

test.each(UNSENDABLE)("%s fails that one call, as a payload and as a result", async (code, make) => {
  const { iii, call } = connect((await listeningEngine()).url);
  const release = deferred();
  iii.registerFunction("slow", () => release.promise);
  iii.registerFunction("bad", make);
  const bystander = call("slow");
  await expect(call("echo", make())).rejects.toMatchObject({ code, reason: "NOT_APPLIED" });
  await expect(call("bad")).rejects.toMatchObject({ code, message: expect.stringContaining("its result") });
  release.resolve("fine");
  expect(await bystander).toBe("fine");
});

test("a call that was sent and times out has an unknown outcome", async () => {
  const { engine, url } = await listeningEngine();
  engine.registerFunction("hang", () => deferred().promise);
  const { call, synced } = connect(url);
  await synced();
  await expect(call("hang", {}, { timeoutMs: 5 })).rejects.toMatchObject({
    code: "TIMEOUT",
    reason: "OUTCOME_UNKNOWN",
  });
  expect(await call("echo", 1, { timeoutMs: Number.POSITIVE_INFINITY })).toBe(1);
  await expect(call("missing")).rejects.toMatchObject({ code: "function_not_found" });
});

test("each call's trace flows to the calls that its handler makes, and no further", async () => {
  const { engine, url } = await listeningEngine();
  engine.registerFunction("trace", (_payload, { trace }) => trace);
  const { iii, call, synced } = connect(url);
  iii.registerFunction("outer", async () => {
    await synced();
    return call("trace");
  });
  await synced();
  const traces = [{ traceparent: "00-aa-01-01", baggage: "user=ada" }, {}, { traceparent: "00-bb-02-01" }];
  expect(await Promise.all(traces.map((trace) => engine.call("outer", {}, { trace })))).toEqual(traces);
  expect(await call("trace")).toEqual({});
});

test("a cancelled invocation fires the signal, whether it is read before or after", async () => {
  const { engine, url } = await listeningEngine();
  const { iii, synced } = connect(url);
  const contexts = [];
  const release = deferred();
  iii.registerFunction("wait", (_payload, _metadata, context) => {
    contexts.push(context);
    return release.promise;
  });
  await synced();
  const invocation = { functionId: "wait", payload: {}, context: { trace: {} } };
  const runs = [1, 2, 3].map(() => engine.functions.choose("wait").invoke(invocation));
  await synced();
  const early = contexts[0].signal;
  for (const run of runs.slice(0, 2)) {
    run.cancel(Object.assign(new Error("Too slow."), { name: "EngineError", code: "JOB_TIMEOUT" }));
    await run.result.catch(() => {});
  }
  await synced();
  expect([early, contexts[1].signal, contexts[2].signal].map(({ reason }) => reason?.code)).toEqual([
    "JOB_TIMEOUT",
    "JOB_TIMEOUT",
    undefined,
  ]);
  release.resolve();
  await runs[2].result;
});

test("misuse and missing features fail clearly", async () => {
  const { iii } = connect((await listeningEngine()).url);
  const { unregister } = iii.registerFunction("f", () => 1);
  expect(() => iii.registerFunction("f", () => 1)).toThrow("already registered");
  unregister();
  iii.registerFunction("f", () => 2);
  unregister();
  expect(await iii.trigger({ function_id: "f" })).toBe(2);
  expect(() => iii.registerFunction("", () => 1)).toThrow("id is required");
  expect(() => iii.registerFunction("g", { url: "https://example.com" })).toThrow("no URL-backed functions");
  await expect(iii.trigger("f")).rejects.toThrow("trigger({ function_id, payload })");
  expect(() => connect("localhost:1?token=hush")).toThrow(/^(?!.*hush).*not a WebSocket URL/);
  expect(() => connect("ws://127.0.0.1:1", { token: "hush€" })).toThrow(/^(?!.*hush).*visible ASCII/);
});
