import type { Changes, InboxTable, IndexEntry } from "./row-store.ts";
import { type Steps, wait } from "./steps.ts";

/** The first `limit` items of a list, from the position `from` and below `before`. */
export interface ListRange {
  list: string;
  from?: string;
  before?: string;
  limit: number;
}

export type Item = [position: string, value: string];

/** A position is empty or starts with a hexadecimal digit, so each lies below this. */
const END = "~";

/** Sorts as the number does. */
export function sortable(number: number): string {
  return Math.min(Math.max(Math.ceil(number), 0), Number.MAX_SAFE_INTEGER)
    .toString(16)
    .padStart(14, "0");
}

export function byPosition([left]: readonly [string, ...unknown[]], [right]: readonly [string, ...unknown[]]): number {
  return Number(left > right) - Number(left < right);
}

/** No list's prefix starts with another's. */
function prefixOf(list: string): string {
  return `${list.length}:${list}`;
}

/** Named, ordered lists in an inbox's index. A read sees what the round has put. */
export class Lists {
  readonly #table: InboxTable;
  readonly #changed = new Map<string, Map<string, string | undefined>>();

  constructor(table: InboxTable) {
    this.#table = table;
  }

  get changes(): Changes["index"] {
    return [...this.#changed].flatMap(([list, items]) =>
      Array.from(items, ([position, value]): Changes["index"][number] => [prefixOf(list) + position, value]),
    );
  }

  /** `undefined` deletes. */
  put(list: string, position: string, value: string | undefined): void {
    this.#changed.set(list, (this.#changed.get(list) ?? new Map()).set(position, value));
  }

  *read(ranges: readonly ListRange[]): Steps<Item[][]> {
    if (ranges.length === 0) return [];
    const asked = ranges.map(({ list, from = "", before = END, limit }) => ({
      from: prefixOf(list) + from,
      before: prefixOf(list) + before,
      limit: limit + (this.#changed.get(list)?.size ?? 0),
    }));
    const stored = (yield* wait(this.#table.index?.(asked))) as IndexEntry[][];
    return ranges.map(({ list, from = "", before = END, limit }, at) => {
      const { length } = prefixOf(list);
      const items = (stored[at] as IndexEntry[]).map(([name, value]): Item => [name.slice(length), value]);
      const changed = this.#changed.get(list);
      if (!changed) return items;
      return [...new Map([...items, ...changed])]
        .filter((item): item is Item => item[1] !== undefined && item[0] >= from && item[0] < before)
        .sort(byPosition)
        .slice(0, limit);
    });
  }
}
