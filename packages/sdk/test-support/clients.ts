import { once } from "node:events";
import { createServer } from "node:net";
import { onTestFinished } from "vitest";
import { WebSocketServer } from "ws";
import { startProxy } from "../../../test-support/tcp-proxy.ts";
import { registerWorker } from "../src/index.ts";

/** A client that ends with the test, and what it passed to `onError`. */
export function connect(url, options = {}) {
  const errors = [];
  const iii = registerWorker(url, { onError: (error) => errors.push(error), shutdownTimeoutMs: 200, ...options });
  onTestFinished(() => iii.shutdown());
  const call = (function_id, payload = {}, rest = {}) => iii.trigger({ function_id, payload, ...rest });
  /** Resolves once the engine has read everything sent so far. */
  const synced = () => call("echo");
  const next = (name) => new Promise((resolve) => iii.on(name, resolve));
  return { iii, errors, call, synced, next };
}

export async function proxyTo(port) {
  const proxy = await startProxy(port);
  onTestFinished(() => proxy.close());
  return { proxy, url: `ws://127.0.0.1:${proxy.port}` };
}

/** The URL of a port that accepts connections and says nothing, as a frozen engine's does. */
export async function silentServer() {
  const server = createServer((socket) => socket.on("error", () => {}).resume());
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return `ws://127.0.0.1:${server.address().port}`;
}

/** A WebSocket server that answers nothing, for seeing exactly what a client sends on each connection. */
export async function wiretap() {
  const server = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  const connections = [];
  server.on("connection", (socket, request) => {
    const connection = { socket, request, frames: [], closed: once(socket, "close") };
    connections.push(connection);
    socket.on("message", (data) => connection.frames.push(JSON.parse(String(data))));
    socket.send(JSON.stringify({ type: "workerregistered", worker_id: `w${connections.length}`, reattach_token: "t" }));
  });
  await once(server, "listening");
  onTestFinished(() => {
    for (const { socket } of connections) socket.terminate();
    server.close();
  });
  return { url: `ws://127.0.0.1:${server.address().port}`, connections };
}

/** Provides the trigger type `probe`, and lists what happens to its triggers. */
export function probeTriggers(engine) {
  const history = [];
  engine.registerTriggerType({
    id: "probe",
    register({ config }) {
      if (config.refuse) throw new Error("That config will not do.");
      history.push("registered");
    },
    unregister: (_trigger, end) => history.push(end),
  });
  return history;
}
