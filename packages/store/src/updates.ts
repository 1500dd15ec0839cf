import { type UpdateOp, type UpdateResult, z } from "@iii-ts/core";
import { checkValue, isInt64 } from "@iii-ts/core/protocol";

// What the writes of state and of streams have in common.

// One check for the whole path, so that a request makes no more refusals than it has ops.
const nestedPath = z
  .custom<string | string[]>(
    (path) => typeof path === "string" || (Array.isArray(path) && path.every((name) => typeof name === "string")),
    "Expected a field's name, or a list of names.",
  )
  .nullish();
const step = z.custom<number | bigint>(isInt64, "Expected a whole number that fits in 64 bits.");
const updateOp = z.discriminatedUnion("type", [
  z.object({ type: z.literal("set"), path: z.string(), value: z.unknown().optional() }),
  z.object({ type: z.literal("remove"), path: z.string() }),
  z.object({ type: z.literal("increment"), path: z.string(), by: step }),
  z.object({ type: z.literal("decrement"), path: z.string(), by: step }),
  z.object({ type: z.literal("merge"), path: nestedPath, value: z.unknown() }),
  z.object({ type: z.literal("append"), path: nestedPath, value: z.unknown() }),
]);

export const updateOps: z.ZodType<UpdateOp[]> = z.array(updateOp);

export function checkOpValues(ops: readonly UpdateOp[]): void {
  for (const [index, op] of ops.entries()) if ("value" in op) checkValue(op.value, 0, `ops.${index}.value`);
}

/** The fields of a write's result, without the braces. */
export function changeFields({ before = "null", after = "null", errors }: UpdateResult): string {
  return `"old_value":${before},"new_value":${after}${errors.length > 0 ? `,"errors":${JSON.stringify(errors)}` : ""}`;
}
