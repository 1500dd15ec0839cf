import { isDeepStrictEqual } from "node:util";
import { checkValue, codeOf, parseJson, stringifyJson } from "@iii-ts/protocol";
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

function outputOf<Output>(result: StandardSchemaV1.Result<Output>, subject: () => string): Output {
  if (!result.issues) return result.value;
  const message = `${subject()} is not valid. ${result.issues.slice(0, 5).map(describe).join("; ")}`;
  throw new InvocationError({ code: "VALIDATION_FAILED", message });
}

/** Without a schema, the value is taken on trust. `subject` starts the message of a `VALIDATION_FAILED` error. */
export function validate<Output>(
  schema: Schema<unknown, Output> | undefined,
  value: unknown,
  subject: () => string,
): Eventually<Output> {
  if (!schema) return value as Output;
  return andThen(schema["~standard"].validate(value), (result) => outputOf(result, subject));
}

/** For a payload or a result. A job stores an absent one as `null`, so a `null` that the schema refuses counts as absent. */
export function validateReceived<Output>(
  schema: Schema<unknown, Output> | undefined,
  value: unknown,
  subject: () => string,
): Eventually<Output> {
  if (!schema || value !== null) return validate(schema, value, subject);
  const rules = schema["~standard"];
  return andThen(rules.validate(null), (asNull) => {
    if (!asNull.issues) return asNull.value;
    return andThen(rules.validate(undefined), (asAbsent) => outputOf(asAbsent.issues ? asNull : asAbsent, subject));
  });
}

/** A copy of `value` as its readers will get it. Throws on what JSON cannot hold. */
export function throughJson(value: unknown): unknown {
  checkValue(value);
  return value === undefined ? value : parseJson(stringifyJson(value));
}

/** Also checks what JSON makes of the value, so that nothing is accepted that its readers would refuse. */
export function validateOutgoing(
  schema: Schema | undefined,
  value: unknown,
  subject: () => string,
): Eventually<unknown> {
  if (!schema) return value;
  return andThen(validate(schema, value, subject), () => {
    const received = jsonFormOf(value);
    if (isDeepStrictEqual(received, value)) return value;
    return validate(schema, received, () => `${subject()}, once it has been through JSON,`);
  });
}

function jsonFormOf(value: unknown): unknown {
  try {
    return throughJson(value);
  } catch (error) {
    if (codeOf(error) === "INVALID_VALUE") return parseJson(stringifyJson(value));
    // The call itself refuses it, with the error that it gives without a schema.
    return value;
  }
}
