import { z } from "zod";
import { EngineError, isEngineError } from "../errors.ts";

function describe(issue: z.core.$ZodIssue): string {
  return issue.path.length > 0 ? `${issue.path.join(".")}: ${issue.message}` : issue.message;
}

/** Compiled on first use, so that only the functions that are called pay for it. */
const compiled = new WeakMap<z.ZodType, z.ZodType>();

/** Checks the payload of a built-in function. Fields that the schema does not name are dropped, as iii drops them. */
export function parseRequest<Request>(schema: z.ZodType<Request>, payload: unknown): Request {
  if (!compiled.has(schema)) compiled.set(schema, z.compile(schema));
  const parsed = (compiled.get(schema) as z.ZodType<Request>).safeParse(payload ?? {});
  if (parsed.success) return parsed.data;
  throw new EngineError("deserialization_error", parsed.error.issues.slice(0, 3).map(describe).join("; "));
}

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
