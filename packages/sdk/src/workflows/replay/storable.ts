import { checkValue, codeOf, isJsonObject } from "@iii-ts/protocol";

function withNulls(value: unknown): unknown {
  if (Array.isArray(value)) return Array.from(value, (item) => withNulls(item) ?? null);
  if (!isJsonObject(value) || Object.getPrototypeOf(value) !== Object.prototype) return value;
  return Object.fromEntries(Object.entries(value).map(([name, field]) => [name, withNulls(field)]));
}

/** Throws on a result that JSON would lose. `Promise.all` over work that gives nothing is no such loss. */
export function storable(result: unknown): unknown {
  try {
    checkValue(result, 0, "result");
    return result;
  } catch (error) {
    if (codeOf(error) !== "INVALID_VALUE") throw error;
    const filled = withNulls(result);
    checkValue(filled, 0, "result");
    return filled;
  }
}
