import { EngineError } from "@iii-ts/core";
import { deferred, MIB } from "@iii-ts/core/protocol";
import { NO_TRACE, peerElsewhere } from "@iii-ts/core/worker";
import { describe, expect, test } from "vitest";
import { rawWorker } from "../../../test-support/raw-worker.ts";
import { hasRedis } from "../../../test-support/redis.ts";
import { range, useDeployments, workerOn } from "../test-support/deployment.ts";

const VOID = { action: { type: "void" } };

function rawWith({ engine }, id) {
  const worker = rawWorker(engine);
  worker.send({ type: "registerfunction", id });
  return worker;
}

describe.skipIf(!hasRedis)("a call to another engine", () => {
  const deployment = useDeployments();

  test("keeps its payload, metadata, trace and result exactly", async () => {
    const [near, far] = await deployment(2);
    const worker = rawWith(far, "f");
    const trace = { traceparent: `00-${"a".repeat(32)}-${"b".repeat(16)}-01`, tracestate: "k=v", baggage: "a=b" };
    const data = { long: 9007199254740993n, text: "\x1e\x1f\0\n😀\ud800" };
    const results = [data, null, undefined].map((payload) => near.call("f", payload, { metadata: data, trace }));
    await expect.poll(() => worker.framesOf("invokefunction")).toHaveLength(3);
    const frames = worker.framesOf("invokefunction");
    expect(frames[0]).toMatchObject({ data, metadata: data, ...trace });
    for (const { invocation_id, data: result } of frames)
      worker.send({ type: "invocationresult", invocation_id, result });
    expect(await Promise.all(results)).toEqual([data, null, undefined]);
  });

  test("fails with the same error as on the worker's own engine", async () => {
    const [near, far] = await deployment(2);
    await workerOn(far, {
      f() {
        throw Object.assign(new TypeError("No.", { cause: new Error("Because.") }), { code: "E_NO" });
      },
    });
    const [here, there] = await Promise.all([far, near].map(({ call }) => call("f").catch((error) => error)));
    expect(here).toMatchObject({ reason: "E_NO", chain: [{ name: "TypeError" }, { message: "Because." }] });
    expect({ ...there, message: there.message }).toMatchObject({
      ...here,
      stacktrace: /TypeError/,
      message: here.message,
    });
  });

  test("carries the largest payload and result, in characters of any width", async () => {
    const [near, far] = await deployment(2);
    await workerOn(far, { echo: (payload) => payload });
    const payload = "aé€😀".repeat(3.1 * MIB);
    expect((await near.call("echo", payload)) === payload).toBe(true);
  });

  test("prefers a local worker, and spreads the rest over the engines that have one", async () => {
    const [near, ...others] = await deployment(3);
    for (const [index, other] of others.entries()) await workerOn(other, { where: () => index });
    await expect.poll(async () => new Set([await near.call("where"), await near.call("where")]).size).toBe(2);
    await workerOn(near, { where: () => "near" });
    expect(await Promise.all(range(4).map(() => near.call("where")))).toEqual(Array(4).fill("near"));
  });

  test("finds a function that was registered a moment ago, and fails for one that is absent or in-process", async () => {
    const [near, far] = await deployment(2);
    far.engine.registerFunction("in-process", () => 1);
    const hidden = far.engine.registerPrivateFunction(async () => 1);
    const worker = rawWith(far, "new");
    await near.call("new", 1, VOID);
    for (const id of ["absent", "in-process", hidden]) {
      await expect(near.call(id)).rejects.toMatchObject({ code: "function_not_found" });
      expect(peerElsewhere(near.engine, id)).toBeUndefined();
    }
    expect(worker.framesOf("invokefunction")).toMatchObject([{ data: 1 }]);
  });

  test("runs once and in order, void or not, though a fifth of all messages are lost", async () => {
    const engines = await deployment(2);
    const [near, far] = engines;
    const seen = [];
    const note = ({ n }) => seen.push(n) - 1;
    await workerOn(far, { even: note, odd: note });
    for (const engine of engines) engine.loses = () => Math.random() < 0.2;
    const calls = range(300).map((n) =>
      near.call(n % 2 ? "odd" : "even", { n, fill: "x".repeat(n) }, n % 3 ? {} : VOID),
    );
    expect(await Promise.all(calls)).toEqual(range(300).map((n) => (n % 3 ? n : undefined)));
    expect(seen).toEqual(range(300));
  });

  test("passes a cancellation on to the handler", async () => {
    const [near, far] = await deployment(2);
    const worker = rawWith(far, "f");
    await expect.poll(() => peerElsewhere(near.engine, "f")).toBeDefined();
    const context = near.engine.local.context(NO_TRACE, undefined);
    const { result, cancel } = peerElsewhere(near.engine, "f").invoke({ functionId: "f", payload: 1, context });
    await expect.poll(() => worker.framesOf("invokefunction")).toHaveLength(1);
    cancel(new EngineError("JOB_CANCELLED", "Stop."));
    await expect(result).rejects.toMatchObject({ code: "JOB_CANCELLED" });
    await expect.poll(() => worker.framesOf("cancelinvocation")).toMatchObject([{ error: { code: "JOB_CANCELLED" } }]);
  });

  test("fails as unknown when its worker is lost, and runs nowhere else", async () => {
    const [near, far, spare] = await deployment(3);
    const worker = rawWith(far, "f");
    const result = near.call("f");
    await expect.poll(() => worker.framesOf("invokefunction")).toHaveLength(1);
    const other = rawWith(spare, "f");
    worker.session.closed(false);
    await expect(result).rejects.toMatchObject({ code: "invocation_stopped", reason: "OUTCOME_UNKNOWN" });
    expect(other.framesOf("invokefunction")).toEqual([]);
  });

  test("goes to a third engine, in order, if its worker left before it arrived", async () => {
    const [near, first, second] = await deployment(3);
    const old = rawWith(first, "f");
    await near.call("f", 0, VOID);
    await expect.poll(() => old.framesOf("invokefunction")).toHaveLength(1);
    const calls = range(50).map((n) => near.call("f", n));
    old.session.closed(true);
    const moved = rawWith(second, "f");
    await expect.poll(() => moved.framesOf("invokefunction").map(({ data }) => data)).toEqual(range(50));
    for (const { invocation_id } of moved.framesOf("invokefunction"))
      moved.send({ type: "invocationresult", invocation_id });
    await Promise.all(calls);
    expect(old.framesOf("invokefunction")).toHaveLength(1);
  });

  test("waits at its own engine while its worker does not read, and holds up no other caller", async () => {
    const [near, far] = await deployment(2);
    const slow = rawWith(far, "slow");
    await workerOn(far, { quick: () => "quick" });
    slow.session.peer.transport.unsentBytes = 8 * MIB;
    await near.call("slow", 0, VOID);
    const other = await workerOn(near);
    await expect.poll(() => slow.framesOf("invokefunction")).toHaveLength(1);
    await other.trigger({ function_id: "quick", payload: {} });
    await near.call("slow", 1, VOID);
    expect(await other.trigger({ function_id: "quick", payload: {} })).toBe("quick");
    expect(slow.framesOf("invokefunction")).toHaveLength(1);
    slow.session.peer.transport.unsentBytes = 0;
    slow.session.flushed();
    await expect.poll(() => slow.framesOf("invokefunction")).toHaveLength(2);
  });

  test("lets a caller go on as soon as the backlog ahead of it has moved, though more is behind", async () => {
    const [near, far] = await deployment(2);
    const worker = rawWith(far, "f");
    await near.call("f", 0, VOID);
    await expect.poll(() => worker.framesOf("invokefunction")).toHaveLength(1);
    const context = near.engine.local.context(NO_TRACE, undefined);
    const [first, second] = [5, 10].map((size) => {
      const peer = peerElsewhere(near.engine, "f");
      peer.invoke({ functionId: "f", payload: "x".repeat(size * MIB), context, isVoid: true });
      return peer.congestion();
    });
    expect([first, second]).toEqual([expect.any(Promise), expect.any(Promise)]);
    await first;
    expect(worker.framesOf("invokefunction")).toHaveLength(1);
    await expect.poll(() => worker.framesOf("invokefunction").length).toBe(3);
  });

  test("is finished by a draining engine, in either direction", async () => {
    const [leaving, staying] = await deployment(2, { shutdownTimeoutMs: 20_000 });
    const release = deferred();
    let running = 0;
    const wait = () => ++running && release.promise.then(() => "done");
    await workerOn(leaving, { here: wait });
    await workerOn(staying, { there: wait });
    const calls = [staying.call("here"), leaving.call("there")];
    await expect.poll(() => running).toBe(2);
    const stopped = leaving.engine.shutdown();
    await expect.poll(() => peerElsewhere(staying.engine, "here")).toBeUndefined();
    release.resolve();
    expect(await Promise.all(calls)).toEqual(["done", "done"]);
    await stopped;
    expect([...leaving.warnings, ...staying.warnings]).toEqual([]);
  });

  test("waits for a worker whose engine has shut down to appear on another", async () => {
    const [near, first, second] = await deployment(3);
    rawWith(first, "f");
    await expect.poll(() => peerElsewhere(near.engine, "f")).toBeDefined();
    await first.engine.shutdown();
    const calls = range(5).map((n) => near.call("f", n));
    await workerOn(second, { f: (n) => n });
    expect(await Promise.all(calls)).toEqual(range(5));
  });

  test("fails with the right reason when an engine falls silent, and works again when it is back", async () => {
    const engines = await deployment(2);
    const [near, far] = engines;
    const seen = [];
    const release = deferred();
    await workerOn(far, { f: (name) => seen.push(name) && release.promise.then(() => name) });
    const running = near.call("f", "running").catch((error) => error);
    await expect.poll(() => seen).toHaveLength(1);
    far.loses = () => true;
    engines.unlist(far);
    const pings = near.sent.length;
    await expect.poll(() => near.sent.length).toBeGreaterThan(pings + 3);
    await expect(near.call("f", "unsent")).rejects.toMatchObject({ code: "function_not_found", reason: "NOT_APPLIED" });
    expect(await running).toMatchObject({ code: "invocation_stopped", reason: "OUTCOME_UNKNOWN" });
    expect(near.warnings).toMatchObject([{ engine_id: far.id }]);

    far.loses = () => false;
    release.resolve();
    await expect.poll(() => peerElsewhere(near.engine, "f")).toBeDefined();
    expect(await near.call("f", "later")).toBe("later");
    expect(seen).toEqual(["running", "later"]);
  });

  test("costs an engine by itself one greeting", async () => {
    const [alone] = await deployment(1);
    await workerOn(alone, { f: () => 1 });
    await alone.call("f");
    await expect(alone.call("absent")).rejects.toMatchObject({ code: "function_not_found" });
    await alone.engine.shutdown();
    expect(alone.sent).toHaveLength(1);
  });
});
