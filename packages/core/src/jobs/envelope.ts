import { type ErrorBody, fromErrorBody, toErrorBody } from "../errors.ts";
import { digest } from "../ids.ts";
import type { JsonObject, JsonText } from "../json/codec.ts";
import { exceedsBytes, LIMITS } from "../limits.ts";
import type { TraceContext } from "../protocol/messages.ts";
import type { Job } from "../queue/adapter.ts";

/** What the engine stores beside a job's payload. */
export interface JobHeaders extends TraceContext {
  /** How long to keep the result. */
  keep_ms?: number;
  /** Added to the metadata of the handler's call. */
  metadata?: JsonObject;
}

/** What the engine stores about a failed attempt. `attempts` also counts those retried in place. */
export interface JobFailure extends ErrorBody {
  attempts: number;
}

const NO_HEADERS: JobHeaders = {};

export function encodeHeaders(headers: JobHeaders): JsonText | undefined {
  const { traceparent, baggage, keep_ms, metadata } = headers;
  return (traceparent ?? baggage ?? keep_ms ?? metadata) === undefined ? undefined : JSON.stringify(headers);
}

export function headersOf({ headers }: Pick<Job, "headers">): JobHeaders {
  return headers === undefined ? NO_HEADERS : JSON.parse(headers);
}

/** A group name that every adapter can store, from any JSON text. */
export function groupName(identity: JsonText): string {
  return exceedsBytes(identity, LIMITS.nameBytes) ? digest(identity) : identity;
}

/** Also reads an error that an adapter wrote itself, such as for a message that it could not decode. */
export function failureOf({ error, attempts }: { error: JsonText; attempts: number }): JobFailure {
  const stored: unknown = JSON.parse(error);
  const counted = (stored as Partial<JobFailure> | null)?.attempts;
  return { ...toErrorBody(fromErrorBody(stored)), attempts: counted ?? attempts };
}
