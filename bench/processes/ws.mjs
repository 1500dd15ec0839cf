// The floors: JSON over WebSocket with corked writes, and no engine.
import { once } from "node:events";
import { corkedWriter } from "@iii-ts/core/protocol";
import { WebSocket, WebSocketServer } from "ws";
import { consumer, producer } from "./workload.mjs";

function jsonLink(socket, stream, onMessage) {
  const write = corkedWriter(stream, (frame) => socket.send(frame));
  socket.on("message", (bytes) => onMessage(JSON.parse(bytes)));
  return (message) => write(JSON.stringify(message));
}

async function dial(url, onMessage) {
  const socket = new WebSocket(url, { perMessageDeflate: false });
  const [[{ socket: stream }]] = await Promise.all([once(socket, "upgrade"), once(socket, "open")]);
  return jsonLink(socket, stream, onMessage);
}

/** Relays between the caller and the worker if one has connected, and otherwise echoes. */
export async function server({ port }) {
  const sends = {};
  const listener = new WebSocketServer({ host: "127.0.0.1", port });
  listener.on("connection", (socket, { url, socket: stream }) => {
    const other = url === "/worker" ? "/caller" : "/worker";
    sends[url] = jsonLink(socket, stream, (message) => (sends[other] ?? sends[url])(message));
  });
  await once(listener, "listening");
  return {};
}

export async function sender({ url }) {
  const pending = new Map();
  let made = 0;
  const send = await dial(`${url}/caller`, ({ id }) => {
    pending.get(id)();
    pending.delete(id);
  });
  return producer(
    (data) =>
      new Promise((resolve) => {
        pending.set(++made, resolve);
        send({ id: made, data });
      }),
  );
}

export async function worker({ url }) {
  const { handle, methods } = consumer();
  const send = await dial(`${url}/worker`, async ({ id, data }) => send({ id, result: await handle(data) }));
  return methods;
}
