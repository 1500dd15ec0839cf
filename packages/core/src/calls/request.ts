import { EngineError, isEngineError } from "@iii-ts/protocol";
import { z } from "zod";
import { inputOf, sayWhatIsAllowed } from "../config/expected.ts";
import { type OutlineCheck, outlineCheck, type RequestFault } from "./request-outline.ts";

interface Reader {
  compiled: z.ZodType;
  checkOutline: OutlineCheck | undefined;
}

/** Made on first use, so that only the functions that are called pay for it. */
const readers = new WeakMap<z.ZodType, Reader>();

function readerOf(schema: z.ZodType): Reader {
  if (!readers.has(schema))
    readers.set(schema, { compiled: z.compile(schema), checkOutline: outlineCheck(inputOf(schema)) });
  return readers.get(schema) as Reader;
}

function refusal(faults: readonly RequestFault[]): EngineError {
  const lines = faults
    .slice(0, 3)
    .map(({ path, message }) => (path.length > 0 ? `${path.join(".")}: ${message}` : message));
  return new EngineError("deserialization_error", lines.join(" "));
}

const WORDING = { error: sayWhatIsAllowed };

/** Reads what a client library writes by itself. Libraries differ in what they add, so other fields are dropped. */
export function parseFrame<Frame>(schema: z.ZodType<Frame>, frame: unknown): Frame {
  const parsed = readerOf(schema).compiled.safeParse(frame ?? {}, WORDING);
  if (parsed.success) return parsed.data as Frame;
  throw refusal(parsed.error.issues);
}

/**
 * Reads the payload of a built-in function, or a trigger's config. At any depth, it refuses a field that a `z.object`
 * does not name, and a list over its `max` or else `LIMITS.listItems`, before it looks at any value.
 */
export function parseRequest<Request>(schema: z.ZodType<Request>, payload: unknown): Request {
  const fault = readerOf(schema).checkOutline?.(payload);
  if (fault) throw refusal([fault]);
  return parseFrame(schema, payload);
}

/** The request of a function that takes nothing. */
export const noFields: z.ZodType<object> = z.object({});

/** Clients in other languages send null for a field that they leave out. */
export function optional<Value>(schema: z.ZodType<Value>): z.ZodOptional<z.ZodType<Value | undefined>> {
  return schema
    .nullable()
    .transform((value) => value ?? undefined)
    .optional();
}

/** Runs `work` on one item of a request's list, so that an error says which. */
export function inItem<T>(path: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw isEngineError(error) ? new EngineError(error.code, `${path}: ${error.message}`) : error;
  }
}
