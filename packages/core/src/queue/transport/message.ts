import { newJobId } from "../../ids.ts";
import { isJsonObject, type JsonText, stringifyJson } from "../../json/codec.ts";
import type { NewJob } from "../adapter.ts";

/** What a transport carries. It survives `JSON.stringify` and `JSON.parse`. */
export interface TransportMessage {
  /** The payload. */
  data?: unknown;
  /** In place of `data`, for a payload that `JSON.parse` would alter, such as one with a 64-bit integer. */
  json?: JsonText;
  iii_job: Omit<NewJob, "body">;
}

export function toMessage({ to, id, body, headers, enqueuedAt, functionId }: NewJob): TransportMessage {
  const data: unknown = JSON.parse(body);
  const payload = JSON.stringify(data) === body ? { data } : { json: body };
  return { ...payload, iii_job: { to, id, functionId, enqueuedAt, headers } };
}

/** What another program sent through the transport has no envelope, and counts as published to `topic`. */
export function fromMessage(message: unknown, topic: string, now: number): NewJob {
  if (!isJsonObject(message) || !isJsonObject(message.iii_job)) {
    return { to: { topic }, id: newJobId(), body: stringifyJson(message), enqueuedAt: now };
  }
  const { data, json, iii_job } = message as unknown as TransportMessage;
  return { ...iii_job, body: json ?? stringifyJson(data) };
}
