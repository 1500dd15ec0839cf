import type { Statement } from "./database.ts";

const ROWS_PER_RUN = [16, 4, 1];

/**
 * Runs a statement on any number of rows, each of `width` values, several rows at a time. Every run opens the table
 * and its indexes anew, which costs about as much as a small row. Write it with OR FAIL, which spares a statement
 * journal: a failure rolls the whole transaction back anyway.
 */
export function bulk(width: number, prepare: (rows: string) => Statement): (values: readonly unknown[]) => void {
  const row = `(${Array(width).fill("?")})`;
  const runs = ROWS_PER_RUN.map((rows) => ({ length: rows * width, statement: prepare(`${Array(rows).fill(row)}`) }));
  return (values) => {
    let at = 0;
    for (const { length, statement } of runs) {
      for (; at + length <= values.length; at += length) statement.run(...values.slice(at, at + length));
    }
  };
}
