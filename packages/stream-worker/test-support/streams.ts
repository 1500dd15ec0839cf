import "@iii-ts/stream-worker";
import { once } from "node:events";
import { ignore } from "@iii-ts/core/protocol";
import { registerWorker } from "@iii-ts/sdk";
import { expect, onTestFinished } from "vitest";
import { WebSocket } from "ws";
import { engineWith } from "../../../test-support/embedded-engine.ts";

export const SOON = { timeout: 20_000 };

/** A browser's socket, which ends with the test. It rejects with the status of a refusal. */
export async function browserOn(url, options = {}) {
  const socket = new WebSocket(url, options);
  onTestFinished(() => socket.terminate());
  const frames = [];
  socket.on("message", (data) => frames.push(JSON.parse(String(data))));
  const closed = new Promise((resolve) => socket.on("close", resolve));
  await once(socket, "open");
  socket.on("error", ignore);
  const send = (type, data) => socket.send(JSON.stringify({ type, data }));
  const events = () => frames.map(({ event }) => event);
  /** Resolves with the event at this place, once it has come. */
  async function eventAt(index) {
    await expect.poll(() => frames.length, { ...SOON, interval: 5 }).toBeGreaterThan(index);
    return frames[index].event;
  }
  function join(groupId = "g", id = undefined, streamName = "s") {
    send("join", { subscriptionId: `${groupId}/${id ?? ""}`, streamName, groupId, id });
    return eventAt(frames.length);
  }
  return { socket, frames, closed, send, events, eventAt, join };
}

/** An engine in this process with streams. Its calls are about the group `g` of the stream `s`, unless they say otherwise. */
export async function streamEngine({ state = { adapter: "memory" }, stream = {}, more = {} } = {}) {
  const warnings = [];
  const warn = (fields, message) => warnings.push({ ...fields, message });
  const engine = await engineWith(
    { "iii-state": state, ...more, "iii-worker-manager": { port: 0 }, "iii-stream": { port: 0, ...stream } },
    { log: { debug: ignore, info: ignore, warn, error: warn }, shutdownTimeoutMs: 2000 },
  );
  const [url, socketUrl] = engine.addresses;
  const call = (name, more = {}) => engine.call(`stream::${name}`, { stream_name: "s", group_id: "g", ...more });
  return {
    engine,
    url,
    socketUrl,
    warnings,
    call,
    set: (item_id, data, more = {}) => call("set", { item_id, data, ...more }),
    browser: (options = {}, path = "") => browserOn(socketUrl + path, options),
    /** Resolves once the engine has what `register` registers. */
    async worker(register = ignore) {
      const client = registerWorker(url, { shutdownTimeoutMs: 0, onError: ignore });
      onTestFinished(() => client.shutdown());
      register(client);
      await client.trigger({ function_id: "stream::get", payload: { stream_name: "-", group_id: "", item_id: "" } });
      return client;
    },
  };
}
