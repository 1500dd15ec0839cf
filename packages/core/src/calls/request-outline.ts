import { describeUnknown, findUnknownField, isJsonObject, LIMITS } from "@iii-ts/protocol";
import type { JsonSchema } from "../config/expected.ts";

export interface RequestFault {
  path: readonly PropertyKey[];
  message: string;
}

/** Finds what a schema would drop, or spend unbounded work on: an unknown field, or a list over its limit. */
export type OutlineCheck = (value: unknown) => RequestFault | undefined;

function within(step: PropertyKey, fault: RequestFault): RequestFault {
  return { ...fault, path: [step, ...fault.path] };
}

function listCheck({ items, maxItems = LIMITS.listItems }: JsonSchema): OutlineCheck {
  const checkItem = outlineCheck(items);
  return (value) => {
    if (!Array.isArray(value)) return undefined;
    if (value.length > maxItems)
      return { path: [], message: `Expected at most ${maxItems} items, not ${value.length}. Split the request.` };
    for (let index = 0; checkItem && index < value.length; index++) {
      const fault = checkItem(value[index]);
      if (fault) return within(index, fault);
    }
    return undefined;
  };
}

function objectCheck({ properties = {}, required = [], additionalProperties: isOpen }: JsonSchema): OutlineCheck {
  const known = new Set(Object.keys(properties));
  const fields = Object.entries(properties as Record<string, JsonSchema>);
  const tag = fields.find(([name, field]) => field.const !== undefined && required.includes(name));
  const nested = fields.flatMap(([name, field]) => {
    const check = outlineCheck(field);
    return check ? [{ name, check }] : [];
  });
  return (value) => {
    // In a union, only the member with the value's own tag speaks.
    if (!isJsonObject(value) || (tag && value[tag[0]] !== tag[1].const)) return undefined;
    const unknown = isOpen ? undefined : findUnknownField(value, known);
    if (unknown !== undefined) return { path: [unknown], message: describeUnknown("field", unknown, [...known]) };
    for (const { name, check } of nested) {
      const fault = check(value[name]);
      if (fault) return within(name, fault);
    }
    return undefined;
  };
}

/** Gives nothing for a schema with neither objects nor lists. */
export function outlineCheck(schema: unknown): OutlineCheck | undefined {
  if (!isJsonObject(schema)) return undefined;
  const { type, anyOf, oneOf } = schema as JsonSchema;
  if (type === "object") return objectCheck(schema);
  if (type === "array") return listCheck(schema);
  const checks = (anyOf ?? oneOf ?? []).flatMap((member) => outlineCheck(member) ?? []);
  if (checks.length < 2) return checks[0];
  return (value) => checks.reduce<RequestFault | undefined>((fault, check) => fault ?? check(value), undefined);
}
