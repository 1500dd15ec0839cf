import type { Statement } from "./database.ts";

/** The least name that sorts after `name`, as no name holds a NUL. With no name, the least of all. */
export function justAfter(name: string | undefined): string {
  return name === undefined ? "" : `${name}\u0001`;
}

/** The distinct values of an indexed column, at one seek each. `firstFrom` plucks the least at or above its last argument. */
export function distinctNames(
  firstFrom: Statement<string>,
  leading: readonly unknown[],
  limit: number,
  after?: string,
): string[] {
  const names: string[] = [];
  while (names.length < limit) {
    const name = firstFrom.get(...leading, justAfter(names.at(-1) ?? after));
    if (name === undefined) break;
    names.push(name);
  }
  return names;
}
