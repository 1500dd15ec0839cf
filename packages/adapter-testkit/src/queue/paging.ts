import type { Page, PageRequest } from "@iii-ts/core";
import { expect } from "vitest";
import { jsonOfSize } from "../samples.ts";
import { idsOf, WHOLE_PAGE } from "./jobs.ts";

type List = (request: PageRequest) => Promise<Page<{ id: string }>>;

/** The body of the jobs that `expectPaging` is shown. */
export const PAGED_BODY: string = jsonOfSize(1000);

const BOUNDS = [
  { bound: { limit: 3 }, pageSize: 3 },
  { bound: { maxBytes: 1.5 * PAGED_BODY.length }, pageSize: 2 },
  { bound: { maxBytes: 1 }, pageSize: 1 },
];

/** Follows the cursors to the end, and gives the ids on each page. */
export async function pagesOf(list: List, bound: Partial<PageRequest>): Promise<string[][]> {
  const pages: string[][] = [];
  const cursors = new Set<string | undefined>();
  let cursor: string | undefined;
  do {
    if (cursors.has(cursor)) throw new Error(`Paging goes round in a circle at the cursor ${cursor}.`);
    cursors.add(cursor);
    const page = await list({ ...WHOLE_PAGE, ...bound, cursor });
    pages.push(idsOf(page.items));
    cursor = page.cursor;
  } while (cursor !== undefined);
  return pages;
}

/** Under each kind of bound, the pages keep to it and hold `ids` between them. */
export async function expectPaging(
  list: List,
  ids: readonly string[],
  order: "in order" | "in any order",
): Promise<void> {
  for (const { bound, pageSize } of BOUNDS) {
    const pages = await pagesOf(list, bound);
    expect(order === "in order" ? pages.flat() : pages.flat().sort()).toEqual(ids);
    expect(Math.max(...pages.map(({ length }) => length)), `the longest page under ${JSON.stringify(bound)}`).toBe(
      pageSize,
    );
  }
}
