import { once } from "node:events";
import { connect } from "node:net";
import { deferred, LIMITS } from "@iii-ts/core/protocol";
import { expect, onTestFinished, test, vi } from "vitest";
import { listeningEngine } from "../../../test-support/listening-engine.ts";
import { rawClient, upgradeStatus } from "../test-support/raw-client.ts";

const peerOf = (engine) => [...engine.sessions.values()].at(-1).peer;

test("a port in use is a clear error", async () => {
  const { port } = await listeningEngine();
  await expect(listeningEngine({ port })).rejects.toThrow(`port: 127.0.0.1:${port} is already in use`);
});

test("plain HTTP gets a hint, and an unknown channel is refused", async () => {
  const { url, port } = await listeningEngine();
  const response = await fetch(`http://127.0.0.1:${port}/`);
  expect([response.status, await response.text()]).toEqual([426, expect.stringContaining("registerWorker")]);
  expect(await upgradeStatus(`${url}/ws/channels/1?key=k&dir=read`)).toBe(404);
});

test("a handshake that never comes is cut off, and a finished one is not", async () => {
  const { url, port } = await listeningEngine({ handshake_timeout_ms: 1500 });
  const worker = await rawClient(url);
  await once(connect(port, "127.0.0.1").resume(), "close");
  expect((await worker.call("echo", 1)).result).toBe(1);
});

test("binary frames carry JSON or telemetry", async () => {
  const { socket, frames, call } = await rawClient((await listeningEngine()).url);
  for (const prefix of ["OTLP", "LOGS", "MTRC"]) socket.send(Buffer.from(`${prefix}{}`));
  socket.send(Buffer.from('{"type":"ping","x":"\xff"}', "latin1"));
  expect((await call("echo", "é", { binary: true })).result).toBe("é");
  expect(frames.map(({ type }) => type)).toEqual(["workerregistered", "error"]);
});

test("a frame over the message limit fails its call, and only one over twice that closes the socket", async () => {
  const { socket, closed, call } = await rawClient((await listeningEngine()).url);
  expect((await call("echo", "x".repeat(LIMITS.messageBytes))).error.code).toBe("MESSAGE_TOO_LARGE");
  expect((await call("echo", 1)).result).toBe(1);
  socket.send(Buffer.alloc(2 * LIMITS.messageBytes + 1));
  expect(await closed).toBe(1009);
});

test.each([
  ["1000", "left", (socket) => socket.close(1000)],
  ["1001", "left", (socket) => socket.close(1001)],
  ["no code", "left", (socket) => socket.close()],
  ["1011", "lost", (socket) => socket.close(1011)],
  ["no handshake", "lost", (socket) => socket.terminate()],
])("a worker that closes with %s has %s", async (_how, status, close) => {
  const { engine, url } = await listeningEngine();
  const { socket } = await rawClient(url);
  const peer = peerOf(engine);
  close(socket);
  await expect.poll(() => peer.status).toBe(status);
});

test("silence drops a socket within 30 s, unless it is paused or any bytes come", async () => {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  onTestFinished(() => vi.useRealTimers());
  const { engine, url } = await listeningEngine();
  const silent = await rawClient(url, { autoPong: false });
  await rawClient(url, { autoPong: false });
  const paused = peerOf(engine);
  paused.transport.pause();
  const trickling = await rawClient(url, { autoPong: false });
  const bystander = await rawClient(url);
  for (let seconds = 0; seconds < 30; seconds += 5) {
    trickling.socket.send(" ", { fin: false });
    await bystander.call("echo", 1);
    vi.advanceTimersByTime(5000);
  }
  expect(await silent.closed).toBe(1006);
  expect((await trickling.call("echo", 1)).result).toBe(1);
  expect(paused.status).toBe("live");
});

test("shutdown turns newcomers away, delivers the last replies and closes with 1001", async () => {
  const { engine, url } = await listeningEngine();
  const started = deferred();
  const release = deferred();
  engine.registerFunction("slow", () => {
    started.resolve();
    return release.promise;
  });
  const worker = await rawClient(url);
  const deaf = await rawClient(url);
  deaf.socket.pause();
  const reply = worker.call("slow", {});
  await started.promise;
  const stopped = engine.shutdown();
  expect(await upgradeStatus(url)).toBe(503);
  release.resolve("done");
  expect([(await reply).result, await worker.closed]).toEqual(["done", 1001]);
  await stopped;
  expect(engine.sessions.size).toBe(0);
});
