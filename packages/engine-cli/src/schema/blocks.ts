import { settings, z } from "@iii-ts/core";

export type JsonSchema = z.core.JSONSchema.JSONSchema;

/** What can stand for any value: nothing, or text with a `${VARIABLE}`. */
export const LEFT_OPEN: JsonSchema = { type: ["null", "string"] as never, pattern: "\\$\\{[^}]+\\}" };
const LEFT_OPEN_REF = { $ref: "#/definitions/leftOpen" };

/** zod's conversion does not see through a shorthand or a default behind `preprocess`, so each key is asked. */
function askKeys({ zodSchema, jsonSchema }: { zodSchema: z.core.$ZodTypes; jsonSchema: JsonSchema }): void {
  const { def } = zodSchema._zod;
  if (def.type !== "object") return;
  const keys = Object.entries(def.shape);
  const required = keys.filter(([, key]) => !z.safeParse(key, undefined).success).map(([name]) => name);
  jsonSchema.required = required.length > 0 ? required : undefined;
  for (const [name, key] of keys) {
    const property = jsonSchema.properties?.[name] as JsonSchema;
    const { data } = z.safeParse(key, undefined);
    property.found = {
      default: typeof data === "object" ? undefined : data,
      takesFlag: z.safeParse(key, true).success,
    };
  }
}

/** A key's schema, widened to all that a file may hold there. */
export function setting({ description, found, ...given }: JsonSchema): JsonSchema {
  const { default: fallback, takesFlag } = (found ?? {}) as { default?: unknown; takesFlag?: boolean };
  const { default: _, ...own } = widen(given);
  const forms: JsonSchema[] = own.anyOf ? [...own.anyOf] : [own];
  if (own.type === "integer") forms.push({ type: "string", pattern: "^\\d+$" });
  if (takesFlag && !forms.some(({ type }) => type === "boolean")) forms.push({ type: "boolean" });
  const isAnything = Object.keys(own).length === 0;
  return { description, default: fallback, anyOf: isAnything ? undefined : [...forms, LEFT_OPEN_REF] };
}

function widen(schema: JsonSchema): JsonSchema {
  const { properties, items, additionalProperties: rest, anyOf, maximum } = schema;
  const widened = { ...schema };
  // A URL with a variable in it is no URL yet.
  delete widened.format;
  if (maximum === Number.MAX_SAFE_INTEGER) delete widened.maximum;
  if (anyOf) widened.anyOf = anyOf.map(widen);
  if (items) widened.items = setting(items as JsonSchema);
  if (typeof rest === "object") widened.additionalProperties = setting(rest);
  if (properties) {
    widened.properties = Object.fromEntries(
      Object.entries(properties).map(([name, key]) => [name, setting(key as JsonSchema)]),
    );
  }
  return widened;
}

/** The JSON Schema of a block of settings. Each of `more` adds a key, or replaces one. */
export function blockOf(schema: z.ZodType = settings({}), more: Record<string, JsonSchema> = {}): JsonSchema {
  const {
    $schema,
    default: _,
    ...block
  } = widen(z.toJSONSchema(schema, { io: "input", target: "draft-7", unrepresentable: "any", override: askKeys }));
  return { ...block, properties: { ...block.properties, ...more } };
}
