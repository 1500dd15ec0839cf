import { note, type OutputOptions, print } from "./output.ts";
import { type Column, Table } from "./table.ts";
import { counted, json } from "./text.ts";

export interface ListOptions extends OutputOptions {
  limit?: number;
}

export interface Listing<Row> {
  columns: readonly Column<Row>[];
  /** Said, on standard error, when there is no row. */
  empty: string;
  /** Asked for the next page only once the last is written. */
  pages: AsyncIterable<readonly Row[]> | Iterable<readonly Row[]>;
}

const ROWS_ON_A_SCREEN = 100;

/** How many rows to print. Only a table on a terminal has a default. */
export function limitOf({ json: isJson, limit }: ListOptions): number {
  return limit ?? (process.stdout.isTTY && !isJson ? ROWS_ON_A_SCREEN : Infinity);
}

/** A table, or with `--json` one value a line. Holds one page, and stops when nobody reads. */
export async function printList<Row>(options: ListOptions, { columns, empty, pages }: Listing<Row>): Promise<void> {
  const table = new Table(columns);
  const limit = limitOf(options);
  let printed = 0;
  for await (const page of pages) {
    const rows = page.slice(0, limit - printed);
    if (rows.length > 0 && !(await print(options.json ? rows.map((row) => json(row)) : table.lines(rows)))) return;
    printed += rows.length;
    if (rows.length === page.length) continue;
    if (!options.json) note(`There are more than ${counted(limit, "row")}. For the rest, add: --limit all`);
    return;
  }
  if (printed === 0 && !options.json) note(empty);
}
