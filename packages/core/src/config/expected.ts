import { z } from "zod";

export type JsonSchema = z.core.JSONSchema.JSONSchema;

/** What a schema takes, in a form that can be read without knowing zod's classes. */
export function inputOf(schema: z.core.$ZodType): JsonSchema {
  return z.toJSONSchema(schema, { io: "input", unrepresentable: "any" });
}

function range(least: number | undefined, most: number | undefined, unit = ""): string {
  const hasLeast = least !== undefined && least > Number.MIN_SAFE_INTEGER;
  const hasMost = most !== undefined && most < Number.MAX_SAFE_INTEGER;
  if (hasLeast && hasMost) return ` ${unit ? "of" : "from"} ${least} to ${most}${unit}`;
  return hasLeast ? ` of at least ${least}${unit}` : hasMost ? ` of at most ${most}${unit}` : "";
}

function describeType(type: string, schema: JsonSchema): string {
  const { minimum, maximum, exclusiveMinimum, minLength, maxLength, minItems, maxItems, properties = {} } = schema;
  const fields = Object.keys(properties).join(", ");
  switch (type) {
    case "integer":
    case "number":
      return `${type === "integer" ? "a whole number" : "a number"}${range(minimum, maximum)}${exclusiveMinimum === undefined ? "" : `, above ${exclusiveMinimum}`}`;
    case "string":
      if (schema.format) return `a string in the format ${schema.format}`;
      if (schema.pattern) return `a string that matches ${schema.pattern}`;
      return minLength === 1 && !maxLength
        ? "a non-empty string"
        : `a string${range(minLength, maxLength, " characters")}`;
    case "array":
      return minItems === 1 && !maxItems ? "a non-empty list" : `a list${range(minItems, maxItems, " items")}`;
    case "object":
      return fields ? `an object with ${fields}` : "an object";
    default:
      return type === "boolean" ? "true or false" : type;
  }
}

function describe(schema: JsonSchema): string {
  const choices = schema.enum ?? (schema.const === undefined ? undefined : [schema.const]);
  if (choices) return `one of: ${choices.join(", ")}`;
  const options =
    (schema.anyOf ?? schema.oneOf)?.map(describe) ??
    [schema.type ?? []].flat().map((type) => describeType(type, schema));
  if (options.length === 0) return "any JSON value";
  return schema.oneOf && schema.oneOf.length > 2 ? "an object" : [...new Set(options)].join(", or ");
}

/** Gives a refusal that has no message of its own one that states all that its schema allows. */
export const sayWhatIsAllowed: z.core.$ZodErrorMap = (issue) => {
  const start = issue.input === undefined ? "Missing. Expected" : "Expected";
  if (Array.isArray(issue.options)) return `${start} one of: ${issue.options.join(", ")}.`;
  const schema = issue.schema ?? issue.inst;
  if (issue.code === "unrecognized_keys" || issue.code === "custom") return undefined;
  return `${start} ${schema instanceof z.ZodType ? describe(inputOf(schema)) : "any JSON value"}.`;
};
