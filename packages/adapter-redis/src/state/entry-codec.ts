import type { Entry, Key } from "@iii-ts/core";

/** A scope holds no NUL, so fields sort by scope and then by key. */
export function fieldOf({ scope, key }: Key): string {
  return `${scope}\0${key}`;
}

export function keyOfField(field: string): Key {
  const split = field.indexOf("\0");
  return { scope: field.slice(0, split), key: field.slice(split + 1) };
}

/** Everything about an entry but its value, as state/commit.lua reads it. */
export function headOf({ value, expiresAt, version }: Entry): string {
  return `${value.length}:${expiresAt ?? ""}:${version}`;
}

export function entryOf(head: string, value: string): Entry {
  const expiryStart = head.indexOf(":") + 1;
  const expiryEnd = head.indexOf(":", expiryStart);
  const entry: Entry = { value, version: head.slice(expiryEnd + 1) };
  if (expiryEnd > expiryStart) entry.expiresAt = Number(head.slice(expiryStart, expiryEnd));
  return entry;
}
