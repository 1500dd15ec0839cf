import { STATUS_CODES } from "node:http";
import type { Duplex } from "node:stream";
import type { Refusal } from "./access.ts";

export const NOT_A_WEBSOCKET: Refusal = {
  status: 426,
  code: "UPGRADE_REQUIRED",
  message: "This is an iii engine, which speaks WebSocket. Connect with registerWorker() or `iii trigger`.",
};
export const NO_CHANNELS: Refusal = {
  status: 501,
  code: "UNSUPPORTED",
  message: "This engine has no channels. Send the data in calls, or send a reference to it.",
};
export const SHUTTING_DOWN: Refusal = { status: 503, code: "SHUTTING_DOWN", message: "The engine is shutting down." };

export function headersOf({ status, message }: Refusal): Record<string, string | number> {
  return {
    Connection: "close",
    "Content-Type": "text/plain; charset=utf-8",
    "Content-Length": Buffer.byteLength(message),
    ...(status === 401 && { "WWW-Authenticate": "Bearer" }),
    ...(status === 426 && { Upgrade: "websocket" }),
  };
}

/** Node hands an upgrade over as a bare socket, with no response object. */
export function refuseUpgrade(stream: Duplex, refusal: Refusal): void {
  const headers = Object.entries(headersOf(refusal)).map(([name, value]) => `${name}: ${value}`);
  const lines = [`HTTP/1.1 ${refusal.status} ${STATUS_CODES[refusal.status]}`, ...headers, "", refusal.message];
  stream.end(lines.join("\r\n"), () => stream.destroy());
}
