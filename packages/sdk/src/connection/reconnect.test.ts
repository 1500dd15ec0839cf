import { deferred } from "@iii-ts/protocol";
import { Session } from "@iii-ts/session";
import { expect, onTestFinished, test, vi } from "vitest";
import { listeningEngine } from "../../../../test-support/listening-engine.ts";
import { reservePort } from "../../../../test-support/ports.ts";
import { connect, probeTriggers, proxyTo, wiretap } from "../../test-support/clients.ts";
import { TriggerAction } from "../index.ts";

const VOID = { action: TriggerAction.Void() };
const QUICK = { reconnectionConfig: { initialDelayMs: 1, maxDelayMs: 10 } };

test.each([
  ["1000", (socket) => socket.close(1000)],
  ["1001", (socket) => socket.close(1001)],
  ["no handshake", (socket) => socket.terminate()],
])("after a close with %s, the client returns and replays in the program's order", async (_how, close) => {
  const { url, connections } = await wiretap();
  const { iii, call, next } = connect(url, { workerName: "mailer", shutdownTimeoutMs: 0 });
  const sent = (index) => connections[index]?.frames.map((frame) => frame.function_id ?? frame.id ?? frame.type);
  void call("early", {}, VOID);
  iii.registerFunction("kept", () => {});
  iii.registerFunction("gone", () => {}).unregister();
  await expect.poll(() => sent(0)).toEqual(["engine::workers::register", "early", "kept", "gone", "gone"]);
  expect(connections[0].frames[0].data).toMatchObject({ name: "mailer", runtime: "node", sdk: "iii-ts" });

  close(connections[0].socket);
  await next("disconnected");
  expect(iii.getConnectionState()).toBe("reconnecting");
  void call("before", {}, VOID);
  iii.registerFunction("new", () => {});
  void call("after", {}, VOID);
  expect(await next("connected")).toEqual({ isReconnect: true });
  await expect.poll(() => sent(1)).toEqual(["reattach", "engine::workers::register", "kept", "before", "new", "after"]);
  expect(connections[1].frames[0]).toMatchObject({ previous_worker_id: "w1", reattach_token: "t" });
});

test("a reset fails the calls in flight at once and aborts the handlers", async () => {
  const { engine, port } = await listeningEngine();
  const { proxy, url } = await proxyTo(port);
  const { iii, call, synced } = connect(url);
  const started = deferred();
  iii.registerFunction("wait", (_payload, _metadata, { signal }) => {
    started.resolve(signal);
    return new Promise((resolve) => signal.addEventListener("abort", resolve));
  });
  const inFlight = call("wait", {}, { timeoutMs: 600_000 });
  const signal = await started.promise;
  proxy.cut();
  await expect(inFlight).rejects.toMatchObject({ code: "CONNECTION_LOST", reason: "OUTCOME_UNKNOWN" });
  expect(signal.reason.code).toBe("CONNECTION_LOST");
  await synced();
  expect(engine.functions.find("wait").replicas).toHaveLength(1);
});

test("a silent engine is left within 30 s, and the half-open socket it keeps does no harm", async () => {
  const { engine, port } = await listeningEngine();
  const history = probeTriggers(engine);
  const { proxy, url } = await proxyTo(port);
  const { iii, synced, next } = connect(url);
  iii.registerFunction("hello", () => "hi");
  iii.registerTrigger({ type: "probe", function_id: "hello" });
  // Only the client's heartbeat is put on the fake clock: the engine has set its own by the time it sees the worker.
  await new Promise((resolve) => engine.workerEvents.add(resolve));
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  onTestFinished(() => vi.useRealTimers());
  await synced();

  proxy.freeze();
  const lost = next("disconnected");
  vi.advanceTimersByTime(30_000);
  expect((await lost).cause).toContain("silent");
  await synced();
  expect(history).toEqual(["registered", "disconnected", "registered"]);
  expect([engine.sessions.size, engine.triggers.all().length, await engine.call("hello")]).toEqual([1, 1, "hi"]);
});

test.each(["offline", "into a dead socket"])("a trigger removal made %s reaches the engine, once", async (when) => {
  const { engine, port } = await listeningEngine();
  const history = probeTriggers(engine);
  const { proxy, url } = await proxyTo(port);
  const { iii, synced, next } = connect(url, QUICK);
  const trigger = iii.registerTrigger({ type: "probe", function_id: "f" });
  await synced();
  proxy.freeze();
  if (when !== "offline") trigger.unregister();
  proxy.cut();
  await next("disconnected");
  trigger.unregister();
  await synced();
  proxy.cut();
  await next("disconnected");
  await synced();
  expect(history).toEqual(["registered", "disconnected", "registered", "unregistered"]);
});

test("offline, calls wait in a bounded buffer, and one that times out is never sent", async () => {
  const port = await reservePort();
  const { call } = connect(`ws://127.0.0.1:${port}`, { ...QUICK, offlineBufferBytes: 10_000 });
  const large = "x".repeat(6000);
  const expired = call("note", `expired ${large}`, { timeoutMs: 1 });
  await expect(call("note", large, VOID)).rejects.toMatchObject({ code: "BUFFER_FULL", reason: "NOT_APPLIED" });
  await expect(expired).rejects.toMatchObject({ code: "TIMEOUT", reason: "NOT_APPLIED" });
  const kept = call("note", `kept ${large}`);
  const { engine } = await listeningEngine({ port });
  const notes = [];
  engine.registerFunction("note", (text) => notes.push(text.split(" ")[0]));
  await kept;
  expect(notes).toEqual(["kept"]);
});

test("a loop of awaited void calls keeps pace with the socket, also before it opens", async () => {
  const { engine, url } = await listeningEngine();
  let received = 0;
  engine.registerFunction("count", () => received++);
  const { call, synced } = connect(url, { offlineBufferBytes: 8_000_000 });
  let mostAhead = 0;
  for (let sent = 1; sent <= 500; sent++) {
    await call("count", "x".repeat(100_000), VOID);
    mostAhead = Math.max(mostAhead, sent - received);
  }
  await synced();
  expect(received).toBe(500);
  expect(mostAhead).toBeLessThan(500);
});

test("the address and the token default to the environment", async () => {
  const { url } = await listeningEngine({ token: "hush" });
  vi.stubEnv("III_URL", url).stubEnv("III_TOKEN", "hush");
  onTestFinished(() => vi.unstubAllEnvs());
  expect(await connect(undefined).call("echo", 1)).toBe(1);
  expect(
    await connect(url, { token: "other" })
      .call("echo", 1, { timeoutMs: 20 })
      .catch(({ code }) => code),
  ).toBe("TIMEOUT");
});

test("an outage and a refusal are each reported once, without secrets, and retrying goes on", async () => {
  const port = await reservePort();
  const { errors, synced } = connect(`ws://user:hush@127.0.0.1:${port}/?token=hush`, {
    token: "hush",
    reconnectionConfig: { ...QUICK.reconnectionConfig, maxRetries: 2 },
  });
  await expect.poll(() => errors.length).toBe(1);
  const { engine } = await listeningEngine({ port, token: "other" });
  await expect.poll(() => errors.length).toBe(2);
  await engine.shutdown();
  await listeningEngine({ port });
  await synced();
  expect(errors.map(({ code }) => code)).toEqual(["ENGINE_UNREACHABLE", "CONNECTION_REFUSED"]);
  expect(errors[1].message).toContain("III_TOKEN");
  expect(errors.map(({ stack }) => stack).join()).not.toContain("hush");
});

test("a link other than a WebSocket can be plugged in", async () => {
  const { engine } = await listeningEngine();
  const dial = (events) => {
    const send = (frame) => setImmediate(events.received, frame);
    setImmediate(events.opened);
    const session = new Session(engine, { unsentBytes: 0, send });
    const close = () =>
      setImmediate(() => {
        session.closed(true);
        events.closed({ cause: "closed" });
      });
    return { unsentBytes: 0, send: (frame) => setImmediate(() => session.receive(frame)), close, terminate: close };
  };
  const { iii, call } = connect(undefined, { dial });
  iii.registerFunction("double", (n) => n * 2);
  expect(await call("double", 21)).toBe(42);
  await iii.shutdown();
  expect(engine.functions.find("double")).toBeUndefined();
});
