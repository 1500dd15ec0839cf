import type { Writable } from "node:stream";
import type { ChannelReader } from "../channels/reader.ts";
import type { ChannelWriter } from "../channels/writer.ts";

// The payload and the result of an `http` trigger, under the names that iii-sdk 0.11 gives them.

export interface HttpRequest<TBody = unknown> {
  path: string;
  method: string;
  /** Not percent-decoded. */
  path_params: Record<string, string>;
  query_params: Record<string, string>;
  headers: Record<string, string>;
  body: TBody;
  request_body: ChannelReader;
}

export type ApiRequest<TBody = unknown> = HttpRequest<TBody>;

export interface InternalHttpRequest<TBody = unknown> extends HttpRequest<TBody> {
  response: ChannelWriter;
}

export interface ApiResponse<TStatus extends number = number, TBody = unknown> {
  status_code: TStatus;
  headers?: Record<string, string>;
  body?: TBody;
}

/** The status and the headers are sent with the first data. */
export interface HttpResponse {
  status(statusCode: number): void;
  headers(headers: Record<string, string | number | string[]>): void;
  stream: Writable;
  close(): void;
}

export type { HttpRequest as StreamRequest, HttpResponse as StreamResponse };

export function streamingResponse(writer: ChannelWriter): HttpResponse {
  return {
    status: (status_code) => writer.sendMessage(JSON.stringify({ type: "set_status", status_code })),
    headers: (headers) => writer.sendMessage(JSON.stringify({ type: "set_headers", headers })),
    get stream() {
      return writer.stream;
    },
    close: () => writer.close(),
  };
}

/** Makes the function of an `http` trigger from a handler that may stream its reply. */
export function http<TBody, Result>(
  handler: (request: HttpRequest<TBody>, response: HttpResponse) => Result,
): (input: InternalHttpRequest<TBody>) => Result {
  return ({ response, ...request }) => handler(request, streamingResponse(response));
}
