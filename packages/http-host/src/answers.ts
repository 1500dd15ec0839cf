import { type IncomingMessage, ServerResponse, STATUS_CODES } from "node:http";
import type { Duplex } from "node:stream";
import type { Refusal } from "./access.ts";

export interface Answer {
  status: number;
  message: string;
  contentType?: string;
}

function headersOf({ status, message, contentType }: Answer): Record<string, string> {
  return {
    Connection: "close",
    "Content-Type": contentType ?? "text/plain; charset=utf-8",
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
    "Content-Length": String(Buffer.byteLength(message)),
    ...(status === 401 && { "WWW-Authenticate": "Bearer" }),
    ...(status === 405 && { Allow: "GET, HEAD" }),
    ...(status === 426 && { Upgrade: "websocket" }),
  };
}

export function respond(answer: Answer): Response {
  return new Response(answer.message, { status: answer.status, headers: headersOf(answer) });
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
