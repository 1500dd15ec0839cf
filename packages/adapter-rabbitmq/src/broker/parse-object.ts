import { isJsonObject } from "@iii-ts/core/protocol";

export function parseObject<T>(text: string): T | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return isJsonObject(value) ? (value as T) : undefined;
  } catch {
    return undefined;
  }
}
