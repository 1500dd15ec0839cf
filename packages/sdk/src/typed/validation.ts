import type { StandardSchemaV1 } from "@standard-schema/spec";
import { InvocationError } from "../errors.ts";

/** A schema from zod, valibot, arktype or any other Standard Schema library. Writers give `Input`; readers get `Output`. */
export type Schema<Input = unknown, Output = Input> = StandardSchemaV1<Input, Output>;

export type Eventually<T> = T | Promise<T>;

/** Runs `next` at once on a plain value, so that a synchronous schema leaves calls in the order they were made. */
export function andThen<T, R>(value: Eventually<T>, next: (value: T) => Eventually<R>): Eventually<R> {
  return value instanceof Promise ? value.then(next) : next(value);
}

function describe({ path = [], message }: StandardSchemaV1.Issue): string {
  const steps = path.map((step) => String(typeof step === "object" ? step.key : step));
  return steps.length > 0 ? `${steps.join(".")}: ${message}` : message;
}

/** Without a schema, the value is taken on trust. `subject` starts the message of a `VALIDATION_FAILED` error. */
export function validate<Output>(
  schema: Schema<unknown, Output> | undefined,
  value: unknown,
  subject: () => string,
): Eventually<Output> {
  if (!schema) return value as Output;
  return andThen(schema["~standard"].validate(value), (result) => {
    if (!result.issues) return result.value;
    const message = `${subject()} is not valid. ${result.issues.slice(0, 5).map(describe).join("; ")}`;
    throw new InvocationError({ code: "VALIDATION_FAILED", message });
  });
}
