import { setTimeout as sleep } from "node:timers/promises";
import { deferred } from "@iii-ts/protocol";
import { expect, test } from "vitest";
import { listeningEngine } from "../../../../test-support/listening-engine.ts";
import { reservePort } from "../../../../test-support/ports.ts";
import { connect, wiretap } from "../../test-support/clients.ts";
import { TriggerAction } from "../index.ts";

const VOID = { action: TriggerAction.Void() };
/** Longer than a test may run, so a shutdown that waits for its timeout fails the test. */
const PATIENT_MS = 600_000;
const SLOW_BACKOFF = { reconnectionConfig: { initialDelayMs: PATIENT_MS } };

/** A client of two engines: the one that it has chosen, and the other. */
async function clientOfTwo(prepare = () => {}) {
  const both = await Promise.all([listeningEngine({}, PATIENT_MS), listeningEngine({}, PATIENT_MS)]);
  for (const { engine } of both) prepare(engine);
  const client = connect(
    both.map(({ url }) => url),
    SLOW_BACKOFF,
  );
  await client.synced();
  const [first, second] = both.map(({ engine }) => engine).sort((a, b) => b.sessions.size - a.sessions.size);
  return { ...client, first, second };
}

test("a client moves on at once, and the calls in flight both ways finish on the old connection", async () => {
  const release = deferred();
  const { iii, call, synced, next, first, second, errors } = await clientOfTwo((engine) =>
    engine.registerFunction("slow", () => release.promise.then(() => "engine's")),
  );
  const events = [];
  for (const name of ["disconnected", "connected"]) iii.on(name, () => events.push(name));
  iii.registerFunction("work", async (_payload, _metadata, { signal }) => {
    await release.promise;
    return [await call("echo", "worker's"), signal.aborted];
  });
  const outgoing = call("slow");
  await synced();
  const incoming = first.call("work");

  const stopped = first.shutdown();
  await next("connected");
  await synced();
  expect([first.sessions.size, second.functions.available.has("work")]).toEqual([1, true]);
  release.resolve();
  expect(await Promise.all([outgoing, incoming])).toEqual(["engine's", ["worker's", false]]);
  await stopped;
  await synced();
  expect([events, errors]).toEqual([["disconnected", "connected"], []]);
});

test("writes keep their order across the move, void ones too, though the old engine is slow to apply them", async () => {
  const applied = [];
  const stored = deferred();
  const { call, next, first, second } = await clientOfTwo();
  const write = (wait) => (number, context) =>
    context.inOrder("state-write", () => wait.then(() => applied.push(number)));
  first.registerFunction("write", write(stored.promise));
  second.registerFunction("write", write(Promise.resolve()));
  const calls = [];
  const send = (count) => {
    for (let left = count; left > 0; left--) calls.push(call("write", calls.length, left % 2 ? VOID : {}));
  };

  send(50);
  const stopped = first.shutdown();
  send(50);
  await next("connected");
  send(50);
  await expect.poll(() => [...second.sessions.values()][0].peer.profile).toBeDefined();
  stored.resolve();
  await Promise.all([...calls, stopped, call("echo")]);
  await expect.poll(() => applied).toEqual([...calls.keys()]);
});

test("a provider keeps the triggers that moved with it when the old connection ends", async () => {
  const { iii, synced, first, second } = await clientOfTwo((engine) =>
    engine.registerFunction("slow", () => release.promise),
  );
  const release = deferred();
  const active = new Set();
  iii.registerTriggerType(
    { id: "tick" },
    { registerTrigger: ({ id }) => active.add(id), unregisterTrigger: ({ id }) => active.delete(id) },
  );
  iii.registerTrigger({ type: "tick", function_id: "f" });
  await synced();
  const busy = first.call("slow");
  const stopped = first.shutdown();
  await expect.poll(() => second.triggers.all()).toHaveLength(1);
  await synced();
  release.resolve();
  await Promise.all([busy, stopped]);
  await synced();
  expect(active.size).toBe(1);
});

test("restarting the only engine is a pause, also for a caller that is back before the worker", async () => {
  const port = await reservePort();
  const { engine, url } = await listeningEngine({ port }, PATIENT_MS);
  const notes = [];
  const caller = connect(url, { reconnectionConfig: { initialDelayMs: 1, maxDelayMs: 5 } });
  await caller.synced();
  await expect(caller.call("note")).rejects.toMatchObject({ code: "function_not_found" });

  await engine.shutdown();
  const calls = [caller.call("note", 1, VOID), caller.call("note", 2), caller.call("note", 3, VOID)];
  const restarted = await listeningEngine({ port });
  await caller.synced();
  const newcomer = connect(url);
  calls.push(newcomer.call("note", 4));
  await newcomer.synced();
  await expect(caller.call("state::get")).rejects.toMatchObject({ code: "function_not_found" });
  expect(restarted.engine.expectedWorkers.hasWaitingCalls).toBe(true);
  connect(url).iii.registerFunction("note", (number) => notes.push(number));
  await Promise.all(calls);
  expect(notes).toEqual([1, 2, 3, 4]);
});

test("with no other engine, a handler's calls are served while the rest wait for the restart", async () => {
  const port = await reservePort();
  const { engine, url } = await listeningEngine({ port }, PATIENT_MS);
  const [worker, helper] = [connect(url), connect(url)];
  const release = deferred();
  helper.iii.registerFunction("help", () => helper.call("echo", "helped"));
  worker.iii.registerFunction("work", () => release.promise.then(() => worker.call("help")));
  const caller = connect(url);
  await Promise.all([worker, helper, caller].map(({ synced }) => synced()));
  const working = engine.call("work");

  const stopped = engine.shutdown();
  await expect.poll(() => [...engine.sessions.values()].some(({ handover }) => handover.isAwaited)).toBe(false);
  const waiting = caller.call("where");
  release.resolve();
  expect(await working).toBe("helped");
  await stopped;
  (await listeningEngine({ port })).engine.registerFunction("where", () => "restarted");
  expect(await waiting).toBe("restarted");
});

test("a caller that a long handler keeps on the only engine loses no chain of calls at the timeout", async () => {
  const port = await reservePort();
  const { engine, url } = await listeningEngine({ port });
  const [caller, outer, inner] = [connect(url), connect(url), connect(url)];
  caller.iii.registerFunction("long", () => deferred().promise);
  caller.iii.registerFunction("own", (value) => sleep(70).then(() => caller.call("echo", value)));
  outer.iii.registerFunction("outer", (value) => outer.call("inner", value));
  inner.iii.registerFunction("inner", (value) => sleep(70).then(() => inner.call("echo", value)));
  await Promise.all([caller, outer, inner].map(({ synced }) => synced()));
  engine.call("long").catch(() => {});
  let isCalling = true;
  const loops = ["outer", "outer", "outer", "own", "own", "own"].map(async (id) => {
    while (isCalling) expect(await caller.call(id, id)).toBe(id);
  });

  const restarted = engine.shutdown().then(() => listeningEngine({ port }));
  await Promise.race([restarted, ...loops]);
  isCalling = false;
  await Promise.all(loops);
});

test("what an engine without the handover turned away is sent again in order, and nothing else is", async () => {
  const { url, connections } = await wiretap();
  const { call } = connect(url, { shutdownTimeoutMs: 0 });
  const callsOn = (index) => connections[index]?.frames.filter(({ invocation_id }) => invocation_id) ?? [];
  const answer = (index, name, reply) => {
    const { invocation_id } = callsOn(index).find(({ function_id }) => function_id === name);
    connections[index].socket.send(JSON.stringify({ type: "invocationresult", invocation_id, ...reply }));
  };
  const refusal = { error: { code: "SHUTTING_DOWN", reason: "NOT_APPLIED", message: "" } };
  const outcome = (...args) => call(...args).catch(({ code, reason }) => `${code} ${reason}`);
  const outcomes = ["unanswered", "nested", "first", "second"].map((name) => outcome(name));
  await expect.poll(() => callsOn(0)).toHaveLength(4);

  answer(0, "nested", { error: { code: "invocation_failed", reason: "SHUTTING_DOWN", message: "" } });
  answer(0, "first", refusal);
  await expect.poll(() => connections).toHaveLength(2);
  outcomes.push(outcome("third"));
  expect(await outcome("late", {}, { timeoutMs: 1 })).toBe("TIMEOUT NOT_APPLIED");
  answer(0, "second", refusal);
  connections[0].socket.close(1001);
  await expect.poll(() => callsOn(1).map(({ function_id }) => function_id)).toEqual(["first", "second", "third"]);
  for (const name of ["first", "second", "third"]) answer(1, name, { result: name });
  expect(await Promise.all(outcomes)).toEqual([
    "CONNECTION_LOST OUTCOME_UNKNOWN",
    "invocation_failed SHUTTING_DOWN",
    "first",
    "second",
    "third",
  ]);
  expect(connections[0].frames.map(({ type }) => type)).toEqual(Array(5).fill("invokefunction"));
});
