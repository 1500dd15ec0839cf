import { type IncomingMessage, ServerResponse, STATUS_CODES } from "node:http";
import type { Duplex } from "node:stream";
import type { Refusal } from "./access.ts";

export interface Answer {
  status: number;
  message: string;
  contentType?: string;
}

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
/** Expected behind a load balancer, where the client tries again. */
export const UNKNOWN_LINK: Refusal = { status: 404, code: "UNKNOWN_LINK", message: "This engine has no such link." };
export const SHUTTING_DOWN: Refusal = { status: 503, code: "SHUTTING_DOWN", message: "The engine is shutting down." };

export function pathOf({ url = "" }: IncomingMessage): string {
  return url.split("?", 1)[0] ?? "";
}

export function headersOf({ status, message, contentType }: Answer): Record<string, string | number> {
  return {
    Connection: "close",
    "Content-Type": contentType ?? "text/plain; charset=utf-8",
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
    "Content-Length": Buffer.byteLength(message),
    ...(status === 401 && { "WWW-Authenticate": "Bearer" }),
    ...(status === 405 && { Allow: "GET, HEAD" }),
    ...(status === 426 && { Upgrade: "websocket" }),
  };
}

/** Node hands an upgrade over as a bare socket, with no response object. */
export function refuseUpgrade(stream: Duplex, refusal: Refusal): void {
  const headers = Object.entries(headersOf(refusal)).map(([name, value]) => `${name}: ${value}`);
  const lines = [`HTTP/1.1 ${refusal.status} ${STATUS_CODES[refusal.status]}`, ...headers, "", refusal.message];
  stream.end(lines.join("\r\n"), () => stream.destroy());
}

/** The response to an upgrade that is declined. Node reads no more requests from its socket, so that closes after it. */
export function lastResponseTo(request: IncomingMessage): ServerResponse {
  const response = new ServerResponse(request);
  response.assignSocket(request.socket);
  return response.on("finish", () => request.socket.destroySoon());
}
