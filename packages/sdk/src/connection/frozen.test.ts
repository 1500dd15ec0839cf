import { expect, onTestFinished, test, vi } from "vitest";
import { listeningEngine } from "../../../../test-support/listening-engine.ts";
import { connect, proxyTo } from "../../test-support/clients.ts";
import { registerWorker, TriggerAction } from "../index.ts";

/** A connected client, and the function that makes it seem to have been frozen for 40 s. */
async function freezable() {
  const { engine, port } = await listeningEngine();
  const { proxy, url } = await proxyTo(port);
  const client = connect(url, { shutdownTimeoutMs: 30_000 });
  const notes = [];
  const connections = [];
  engine.registerFunction("note", (text) => notes.push(text));
  client.iii.on("connected", (event) => connections.push(event));
  await client.synced();
  const skipTime = () => {
    vi.setSystemTime(Date.now() + 40_000);
    onTestFinished(() => vi.useRealTimers());
  };
  return { ...client, engine, proxy, notes, connections, skipTime };
}

const VOID = { action: TriggerAction.Void() };

test.each([
  ["was dropped", "cut", 2],
  ["went dead unnoticed", "freeze", 2],
  ["survived", undefined, 1],
])("calls made after a freeze arrive once and in order when the link %s", async (_how, fault, links) => {
  const { iii, call, proxy, notes, connections, skipTime } = await freezable();
  proxy[fault]?.();
  skipTime();
  await Promise.all([call("note", 1), call("note", 2, VOID), call("note", 3), call("note", 4, VOID), iii.shutdown()]);
  expect([notes, connections.length]).toEqual([[1, 2, 3, 4], links]);
});

test("a handler's result does not overtake the calls that it made after a freeze", async () => {
  const { iii, engine, call, synced, notes, skipTime } = await freezable();
  iii.registerFunction("slow", () => {
    skipTime();
    void call("note", 1, VOID);
  });
  await synced();
  expect(await engine.call("slow").then(() => [...notes])).toEqual([1]);
});

test("an attempt to connect that this process held up is not reported as an outage", () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  let attempt;
  const dial = (events) => {
    attempt = events;
    return { unsentBytes: 0 };
  };
  const errors = [];
  registerWorker(undefined, { dial, onError: ({ code }) => errors.push(code) });
  const missAfter = (ms) => {
    vi.advanceTimersByTime(ms);
    attempt.closed({ cause: "timed out" });
    return [...errors];
  };
  expect([35_000, 10_000].map(missAfter)).toEqual([[], ["ENGINE_UNREACHABLE"]]);
});
