import { isUtf8 } from "node:buffer";
import type { IncomingHttpHeaders, IncomingMessage } from "node:http";
import type { Offer } from "@iii-ts/channels";
import type { JsonText, TraceContext } from "@iii-ts/core";
import { checkValue, messageOf } from "@iii-ts/core/protocol";
import { NO_TRACE } from "@iii-ts/core/worker";
import type { Match } from "../routes/route-table.ts";
import { Refusal } from "./failures.ts";

const JSON_TYPE = /^application\/(?:[\w.-]+\+)?json\s*(?:[;,]|$)/i;
const TRACEPARENT = /^[\da-f]{2}-[\da-f]{32}-[\da-f]{16}-[\da-f]{2}$/;
/** Those that the input, and a workflow's record of it, put around the body. */
const WRAPPER_LEVELS = -2;

/** What middleware is told of a request. */
export interface RequestHead {
  method: string;
  path_params: Record<string, string>;
  query_params: Record<string, string>;
  headers: IncomingHttpHeaders;
}

/** Of a repeated query key, the last counts. Node joins the values of a repeated header. */
export function headOf({ method = "", headers }: IncomingMessage, { params }: Match, query: string): RequestHead {
  if (headers["set-cookie"]) Object.assign(headers, { "set-cookie": headers["set-cookie"].join(", ") });
  const query_params = query ? Object.fromEntries(new URLSearchParams(query)) : {};
  return { method, path_params: params, query_params, headers };
}

export function traceOf({ traceparent, tracestate, baggage }: IncomingHttpHeaders): TraceContext {
  if (typeof traceparent !== "string" || !TRACEPARENT.test(traceparent)) return NO_TRACE;
  const bounded = (value: unknown): string | undefined =>
    typeof value === "string" && value.length <= 8192 ? value : undefined;
  return { traceparent, tracestate: bounded(tracestate), baggage: bounded(baggage) };
}

export function isJson(headers: IncomingHttpHeaders): boolean {
  if (!JSON_TYPE.test(headers["content-type"] ?? "")) return false;
  if ((headers["content-encoding"] ?? "identity") === "identity") return true;
  throw new Refusal(415, "UNSUPPORTED_ENCODING", "A JSON body is not decompressed. Send it without Content-Encoding.");
}

/** Checks a body, and gives it as it was written, so that long integers stay exact. */
export function jsonTextOf(bytes: Buffer): JsonText {
  if (bytes.length === 0) return "null";
  if (!isUtf8(bytes)) throw new Refusal(400, "INVALID_JSON", "The body is not UTF-8, as JSON must be.");
  const hasByteOrderMark = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf;
  const text = bytes.toString("utf8", hasByteOrderMark ? 3 : 0);
  try {
    checkValue(JSON.parse(text), WRAPPER_LEVELS, "body");
    return text;
  } catch (error) {
    throw new Refusal(400, "INVALID_JSON", `The body is not valid JSON: ${messageOf(error)}`);
  }
}

/** The payload of a route's function. `more` is further fields, each after a comma. */
export function inputOf({ route: { path, method } }: Match, head: RequestHead, body: JsonText, more: string): JsonText {
  const pathText = JSON.stringify(path);
  const trigger = `{"type":"http","path":${pathText},"method":"${method}"}`;
  return `${JSON.stringify(head).slice(0, -1)},"path":${pathText},"trigger":${trigger},"body":${body}${more}}`;
}

export function channelFields({ id, readKey, writeKey }: Offer): string {
  const reader = `{"channel_id":"${id}","access_key":"${readKey}","direction":"read"}`;
  return `,"request_body":${reader},"response":{"channel_id":"${id}","access_key":"${writeKey}","direction":"write"}`;
}

/** A stored request outlives its channels, so it carries its bytes. */
export function rawBodyField(bytes: Buffer): string {
  return `,"raw_body_base64":"${bytes.toString("base64")}"`;
}
