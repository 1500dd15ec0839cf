import type { UpdateOp, UpdateOpError } from "@iii-ts/protocol";
import { InvocationError } from "../errors.ts";

type Count = number | bigint;
type Fields<Value> = Value extends readonly unknown[] ? never : Value extends object ? keyof Value & string : never;
type Item<Value> = Value extends readonly (infer Element)[] ? Element : Value extends string ? string : never;

/** The ops that fit a value of type `Value` at `Path`. */
type OpsAt<Value, Path> =
  | { type: "set"; path: Path; value: Value }
  | (NonNullable<Value> extends Count ? { type: "increment" | "decrement"; path: Path; by: Count } : never)
  | ([Item<Value>] extends [never] ? never : { type: "append"; path: Path; value: Item<Value> })
  | ([Fields<Value>] extends [never] ? never : { type: "merge"; path: Path; value: Partial<Value> });

type FieldOps<Value> = {
  [Field in Fields<Value>]:
    | OpsAt<Value[Field & keyof Value], Field>
    | (Partial<Pick<Value, Field & keyof Value>> extends Pick<Value, Field & keyof Value>
        ? { type: "remove"; path: Field }
        : never);
}[Fields<Value>];

/** An update op on a `Value`. The compiler checks the root and its fields, but not a path of several names. */
export type Op<Value> = 0 extends 1 & Value
  ? UpdateOp
  :
      | OpsAt<Value, "">
      | FieldOps<Value>
      | ([Fields<Value>] extends [never] ? never : { type: "merge"; path?: undefined; value: Partial<Value> })
      | { type: "merge" | "append"; path: readonly [Fields<Value>, string, ...string[]]; value: unknown };

/** An update had a failing op, so nothing was stored. */
export class UpdateError extends InvocationError {
  override readonly name: string = "UpdateError";
  readonly errors: readonly UpdateOpError[];

  constructor(errors: readonly UpdateOpError[]) {
    const faults = errors.map(({ op_index, code, message }) => `ops.${op_index}: ${code}: ${message}`);
    super({ code: "UPDATE_FAILED", message: `Nothing was written. ${faults.join(" ")}` });
    this.errors = errors;
  }
}
