import { once } from "node:events";
import { onTestFinished } from "vitest";
import { WebSocket } from "ws";

function dial(url, options) {
  const socket = new WebSocket(url, options).on("error", () => {});
  onTestFinished(() => socket.terminate());
  return socket;
}

/** The HTTP status that answers an upgrade. */
export function upgradeStatus(url, headers = {}) {
  return new Promise((resolve, reject) => {
    dial(url, { headers })
      .on("open", () => resolve(101))
      .on("unexpected-response", (_request, response) => resolve(response.statusCode))
      .on("error", reject);
  });
}

/** An open socket that speaks the protocol by hand. */
export async function rawClient(url, options = {}) {
  const socket = dial(url, options);
  const frames = [];
  const waiting = new Map();
  socket.on("message", (data) => {
    const frame = JSON.parse(String(data));
    if (frame.type === "invocationresult") waiting.get(frame.invocation_id)(frame);
    else frames.push(frame);
  });
  const closed = new Promise((resolve) => socket.on("close", resolve));
  await once(socket, "open");
  const send = (message, sendOptions) => socket.send(JSON.stringify(message), sendOptions);
  const call = (function_id, data, sendOptions) =>
    new Promise((resolve) => {
      const invocation_id = String(waiting.size);
      waiting.set(invocation_id, resolve);
      send({ type: "invokefunction", invocation_id, function_id, data }, sendOptions);
    });
  return { socket, frames, closed, send, call };
}
