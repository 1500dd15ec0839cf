import { validateHeaderName, validateHeaderValue } from "node:http";
import { EngineError, type JsonObject } from "@iii-ts/core";
import { isJsonObject, messageOf, stringifyJson } from "@iii-ts/core/protocol";

export interface Reply {
  status: number;
  /** Names in lower case and their values, in turn. A name may repeat. */
  headers: string[];
  body: string;
}

/** The engine frames each reply, and manages the connection. */
const FRAMING_HEADERS = new Set(["connection", "keep-alive", "transfer-encoding", "content-length"]);
const JSON_TYPE = ["content-type", "application/json"];

export function invalidReply(problem: string): EngineError {
  return new EngineError("INVALID_REPLY", problem);
}

export function statusOf(given: unknown): number {
  const status = given ?? 200;
  if (typeof status === "number" && Number.isInteger(status) && status >= 200 && status <= 599) return status;
  throw invalidReply(`status_code is ${stringifyJson(status).slice(0, 40)}. Give a whole number from 200 to 599.`);
}

function pairsIn(given: unknown): [name: string, value: unknown][] {
  if (isJsonObject(given))
    return Object.entries(given).flatMap(([name, all]) => [all].flat().map((one): [string, unknown] => [name, one]));
  if (!Array.isArray(given)) throw invalidReply('headers must be an object, or a list of texts such as "Name: value".');
  return given.map((line) => {
    const [, name = "", value] = /^([^:]*):\s*(.*)$/s.exec(String(line)) ?? [];
    return [name.trim(), value];
  });
}

/** Refuses what HTTP cannot carry, such as a line break. `kept` is a framing header that the handler may set. */
export function headersOf(given: unknown, kept?: string): string[] {
  return pairsIn(given ?? {}).flatMap(([givenName, value]) => {
    const name = givenName.toLowerCase();
    if (value === null || (FRAMING_HEADERS.has(name) && name !== kept)) return [];
    try {
      validateHeaderName(name);
      if (typeof value === "object") throw new Error(`The value of ${name} is not a text`);
      validateHeaderValue(name, String(value));
    } catch (error) {
      throw invalidReply(`headers: ${messageOf(error)}. Correct it, or encode it.`);
    }
    return [name, String(value)];
  });
}

export function headerIn(headers: readonly string[], name: string): string | undefined {
  const at = headers.findIndex((each, index) => index % 2 === 0 && each === name);
  return at < 0 ? undefined : headers[at + 1];
}

export function jsonReply(status: number, body: unknown): Reply {
  return { status, headers: JSON_TYPE, body: stringifyJson(body) };
}

function isReply(result: unknown): result is JsonObject {
  return isJsonObject(result) && ("status_code" in result || "body" in result || "headers" in result);
}

/** Reads what a function returned. Anything but `{ status_code, headers, body }` is itself the body. */
export function replyOf(result: unknown, absentBody: unknown = {}): Reply {
  if (!isReply(result)) return jsonReply(200, result);
  const { status_code, headers: given, body = absentBody } = result;
  const stray = result.status ?? result.statusCode;
  if (status_code === undefined && typeof stray === "number" && stray >= 300)
    throw invalidReply(`The reply has a status of ${stray}, but would be sent as 200. Name that field status_code.`);
  const status = statusOf(status_code);
  if (given === undefined) return jsonReply(status, body);
  const headers = headersOf(given);
  if (headerIn(headers, "content-type") === undefined)
    return { status, headers: [...JSON_TYPE, ...headers], body: stringifyJson(body) };
  return { status, headers, body: typeof body === "string" ? body : body === null ? "" : stringifyJson(body) };
}

/** Reads a middleware's answer: a reply, or nothing if the request may go on. */
export function verdictOf(answer: unknown): Reply | undefined {
  const { action, response } = isJsonObject(answer) ? answer : ({} as JsonObject);
  if (action === "continue") return undefined;
  if (action === "respond" && isReply(response)) return replyOf(response, null);
  throw invalidReply(
    'Middleware must return { action: "continue" }, or { action: "respond", response: { status_code, headers, body } }.',
  );
}
