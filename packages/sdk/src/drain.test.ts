import { deferred } from "@iii-ts/protocol";
import { expect, test } from "vitest";
import { listeningEngine } from "../../../test-support/listening-engine.ts";
import { reservePort } from "../../../test-support/ports.ts";
import { connect, probeTriggers, proxyTo } from "../test-support/clients.ts";
import { TriggerAction } from "./index.ts";

const VOID = { action: TriggerAction.Void() };
/** Longer than a test may run, so a shutdown that waits for its deadline fails the test. */
const PATIENT = { shutdownTimeoutMs: 600_000 };

test("running handlers finish and may still call; new work goes elsewhere; triggers stay", async () => {
  const { engine, url } = await listeningEngine();
  const history = probeTriggers(engine);
  const { iii, call, synced } = connect(url, PATIENT);
  const release = deferred();
  const notes = [];
  iii.registerFunction("note", (text) => notes.push(text));
  iii.registerFunction("work", async () => {
    await release.promise;
    const result = await call("echo", "finished");
    void call("note", "to myself", VOID);
    return result;
  });
  iii.registerTrigger({ type: "probe", function_id: "work" });
  await synced();
  const { peer } = [...engine.sessions.values()][0];

  const onItsWay = engine.call("work");
  const stopped = iii.shutdown();
  await expect.poll(() => peer.status).toBe("draining");
  await expect(engine.call("work")).rejects.toMatchObject({ code: "function_not_found" });
  release.resolve();
  await stopped;
  expect([await onItsWay, notes]).toEqual(["finished", ["to myself"]]);
  await expect.poll(() => [peer.status, history]).toEqual(["left", ["registered", "disconnected"]]);
  await expect(call("echo")).rejects.toMatchObject({ code: "SHUT_DOWN", reason: "NOT_APPLIED" });
  expect(() => iii.registerFunction("late", () => {})).toThrow("SHUT_DOWN");
});

test("calls made before the socket opened still go out", async () => {
  const { engine, url } = await listeningEngine();
  const notes = [];
  engine.registerFunction("note", (text) => notes.push(text));
  const { iii, call, errors } = connect(url, PATIENT);
  void call("note", "void", VOID);
  const plain = call("note", "plain");
  await iii.shutdown();
  expect([await plain, notes, errors]).toEqual([2, ["void", "plain"], []]);
});

test("calls made during an outage go out if the engine returns in time", async () => {
  const { port } = await listeningEngine();
  const { proxy, url } = await proxyTo(port);
  const { iii, call, synced, next } = connect(url, PATIENT);
  await synced();
  proxy.cut();
  await next("disconnected");
  expect(await Promise.all([call("echo", 1), iii.shutdown()])).toEqual([1, undefined]);
});

test("with no engine it returns at once, and says what was not sent", async () => {
  const url = `ws://127.0.0.1:${await reservePort()}`;
  await connect(url, PATIENT).iii.shutdown();
  const { iii, call, errors } = connect(url, PATIENT);
  void call("note", {}, VOID);
  const plain = call("note").catch((error) => error);
  await iii.shutdown();
  expect(await plain).toMatchObject({ code: "SHUT_DOWN", reason: "NOT_APPLIED" });
  expect(errors.map(({ message }) => message)).toEqual([expect.stringContaining("never sent: 1")]);
  expect(iii.getConnectionState()).toBe("disconnected");
});

test.each(["answers", "is frozen"])("the deadline ends a handler and a call when the engine %s", async (how) => {
  const { port } = await listeningEngine();
  const { proxy, url } = await proxyTo(port);
  const { iii, call } = connect(url, { shutdownTimeoutMs: 20 });
  const started = deferred();
  iii.registerFunction("hang", (_payload, _metadata, { signal }) => {
    started.resolve(signal);
    return deferred().promise;
  });
  const inFlight = call("hang").catch((error) => error);
  const signal = await started.promise;
  if (how === "is frozen") proxy.freeze();
  await iii.shutdown();
  expect(await inFlight).toMatchObject({ code: "SHUT_DOWN", reason: "OUTCOME_UNKNOWN" });
  expect(signal.reason.code).toBe("SHUT_DOWN");
});

test.each(["at once", "after an await"])("a handler can await shutdown %s, and its result arrives", async (when) => {
  const { engine, url } = await listeningEngine();
  const { iii, synced } = connect(url, PATIENT);
  const release = deferred();
  const order = [];
  const quit = async () => {
    if (when !== "at once") await synced();
    await iii.shutdown();
  };
  iii.registerFunction("other", () => release.promise.then(() => order.push("other")));
  iii.registerFunction("quit", async () => {
    await quit();
    return order.push("quit");
  });
  await synced();
  const results = Promise.all([engine.call("other"), engine.call("quit")]);
  await expect.poll(() => [...engine.sessions.values()][0].peer.status).toBe("draining");
  release.resolve();
  expect(await results).toEqual([1, 2]);
  await expect.poll(() => engine.sessions.size).toBe(0);
});

test("another client's handler waits for the whole shutdown", async () => {
  const { engine, url } = await listeningEngine();
  const [first, second] = [connect(url, PATIENT), connect(url, PATIENT)];
  const release = deferred();
  second.iii.registerFunction("busy", () => release.promise);
  first.iii.registerFunction("stop", async () => {
    const stopped = second.iii.shutdown();
    release.resolve();
    await stopped;
    return second.iii.getConnectionState();
  });
  await Promise.all([first.synced(), second.synced()]);
  const busy = engine.call("busy");
  await second.synced();
  expect(await engine.call("stop")).toBe("disconnected");
  await busy;
});
