import { isJsonObject, type JsonText, stringifyJson } from "@iii-ts/protocol";
import { type Inbox, type NewJob, UNREADABLE_HEADERS } from "../adapter.ts";
import { newJobId } from "../ids.ts";
import { topicOf } from "./transport.ts";

/** What a transport carries. It survives `JSON.stringify` and `JSON.parse`. */
export interface TransportMessage {
  /** The payload. */
  data?: unknown;
  /** In place of `data`, for a payload that `JSON.parse` would alter, such as one with a 64-bit integer. */
  json?: JsonText;
  iii_job: Omit<NewJob, "body">;
}

export function toMessage({ to, id, body, headers, enqueuedAt, functionId }: NewJob): TransportMessage {
  return { ...payloadOf(body), iii_job: { to, id, functionId, enqueuedAt, headers } };
}

function payloadOf(body: JsonText): Pick<TransportMessage, "data" | "json"> {
  try {
    const data: unknown = JSON.parse(body);
    return JSON.stringify(data) === body ? { data } : { json: body };
  } catch {
    // An unreadable job travels to its dead twin as it came.
    return { json: body };
  }
}

function isAddress(to: unknown): to is NewJob["to"] {
  return isJsonObject(to) && typeof ("queue" in to ? to.queue : to.topic) === "string";
}

function asText(value: unknown): string | undefined {
  if (value === undefined || value === null) return undefined;
  return typeof value === "string" ? value : stringifyJson(value);
}

/**
 * What another program sent through the transport has no envelope, and counts as published to the inbox's name.
 * An envelope that is damaged makes a job of `inbox` with unreadable headers, and so a dead letter.
 */
export function fromMessage(message: unknown, inbox: Inbox, now: number): NewJob {
  const whole = (to: NewJob["to"]): NewJob => ({ to, id: newJobId(), body: stringifyJson(message), enqueuedAt: now });
  if (!isJsonObject(message) || !isJsonObject(message.iii_job)) return whole({ topic: topicOf(inbox) });
  const { to, id, functionId, enqueuedAt, headers } = message.iii_job;
  if (!isAddress(to) || typeof id !== "string" || typeof (functionId ?? "") !== "string") {
    return { ...whole(inbox), headers: UNREADABLE_HEADERS };
  }
  return {
    to,
    id,
    functionId: asText(functionId),
    enqueuedAt: typeof enqueuedAt === "number" ? enqueuedAt : now,
    headers: asText(headers),
    body: asText(message.json) ?? stringifyJson(message.data),
  };
}
