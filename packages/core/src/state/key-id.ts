import type { Key } from "./adapter.ts";

export function keyId({ scope, key }: Key): string {
  return `${scope}\0${key}`;
}
