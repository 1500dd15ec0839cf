import { type Job, type JsonObject, type JsonText, type TraceContext, z } from "@iii-ts/core";
import {
  type AttemptView,
  type ErrorBody,
  exceedsBytes,
  fromErrorBody,
  isJsonObject,
  LIMITS,
  toErrorBody,
} from "@iii-ts/core/protocol";
import { digest } from "@iii-ts/core/worker";
import type { OwnSettings } from "./policy.ts";
import { unreadable, valueOrText } from "./unreadable.ts";

/** What the engine stores beside a job's payload. */
export interface JobHeaders extends TraceContext {
  /** How long to keep the result. */
  keep_ms?: number;
  settings?: OwnSettings;
  tags?: string[];
  /** On a queue with a history: those that have ended. */
  attempts?: AttemptView[];
  /** Added to the metadata of the handler's call. */
  metadata?: JsonObject;
  /** Names a `JobListener`, which gets the note. */
  listener?: { name: string; note: unknown };
}

/** What the engine stores about a failed attempt. `attempts` also counts those retried in place. */
export interface JobFailure extends ErrorBody {
  attempts: number;
}

const MOST_TAGS = 16;
const EXPECTED_TAG = `Expected a text of 1 to ${LIMITS.nameBytes} bytes, with no NUL or lone surrogate.`;

export const tagList: z.ZodType<string[]> = z
  .array(
    z
      .string(EXPECTED_TAG)
      .refine(
        (tag) => /^[^\0]+$/.test(tag) && tag.isWellFormed() && !exceedsBytes(tag, LIMITS.nameBytes),
        EXPECTED_TAG,
      ),
    "Expected a list of texts.",
  )
  .max(MOST_TAGS, `Expected at most ${MOST_TAGS} tags.`);

const NO_HEADERS: JobHeaders = {};

export function encodeHeaders(headers: JobHeaders): JsonText | undefined {
  const { traceparent, baggage, keep_ms, settings, tags, metadata, listener } = headers;
  return (traceparent ?? baggage ?? keep_ms ?? settings ?? tags ?? metadata ?? listener) === undefined
    ? undefined
    : JSON.stringify(headers);
}

function areHeaders(value: unknown): value is JobHeaders {
  if (!isJsonObject(value)) return false;
  return (
    typeof (value.traceparent ?? "") === "string" &&
    typeof (value.tracestate ?? "") === "string" &&
    typeof (value.baggage ?? "") === "string" &&
    Number.isFinite(value.keep_ms ?? 0) &&
    (value.settings === undefined ||
      (isJsonObject(value.settings) && Object.values(value.settings).every(Number.isFinite))) &&
    (value.tags === undefined || tagList.safeParse(value.tags).success) &&
    (value.attempts === undefined || Array.isArray(value.attempts)) &&
    isJsonObject(value.listener ?? NO_HEADERS) &&
    isJsonObject(value.metadata ?? NO_HEADERS)
  );
}

/** Throws `UNREADABLE_JOB`. Fields that it does not know pass, because a newer engine may have written them. */
export function headersOf({ headers }: Pick<Job, "headers">): JobHeaders {
  if (headers === undefined) return NO_HEADERS;
  try {
    const value: unknown = JSON.parse(headers);
    if (areHeaders(value)) return value;
    throw new Error("they are not in the shape that an engine writes");
  } catch (error) {
    throw unreadable("headers", error);
  }
}

export function readableHeadersOf(job: Pick<Job, "headers">): JobHeaders | undefined {
  try {
    return headersOf(job);
  } catch {
    return undefined;
  }
}

/** A group name that every adapter can store, from any JSON text. */
export function groupName(identity: JsonText): string {
  return exceedsBytes(identity, LIMITS.nameBytes) ? digest(identity) : identity;
}

/** Never throws: it also reads an error that an adapter wrote itself, or that was damaged. */
export function failureOf({ error, attempts }: { error: JsonText; attempts: number }): JobFailure {
  const stored = valueOrText(error);
  const counted = (stored as Partial<JobFailure> | null)?.attempts;
  return { ...toErrorBody(fromErrorBody(stored)), attempts: typeof counted === "number" ? counted : attempts };
}
