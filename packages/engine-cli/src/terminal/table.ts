import truncate from "cli-truncate";
import stringWidth from "string-width";
import { printable } from "./text.ts";

export interface Column<Row> {
  title: string;
  /** A number is grouped in thousands, and nothing is shown as a dash. */
  cell(row: Row): string | number | undefined;
  align?: "right";
  /** May be cut to fit a terminal. Names and ids never are, because people copy them. */
  shrinks?: boolean;
}

const GAP = "  ";
const NARROWEST = 16;
/** A longer cell juts out, so that it does not widen every row. */
const WIDEST = 60;
/** Measuring is slow and a value may be megabytes, of which no terminal shows more than this. */
const LONGEST_SHOWN = 1000;

/** Lays rows out a page at a time. The first page sets the widths, so a list of any length can stream. */
export class Table<Row> {
  readonly #columns: readonly Column<Row>[];
  readonly #screenWidth: number | undefined;
  #widths: number[] | undefined;

  /** Without a `screenWidth`, as in a pipe, nothing is cut. */
  constructor(columns: readonly Column<Row>[], screenWidth: number | undefined = process.stdout.columns || undefined) {
    this.#columns = columns;
    this.#screenWidth = screenWidth;
  }

  /** The first call also gives the titles. */
  lines(rows: readonly Row[]): string[] {
    const grid = rows.map((row) => this.#columns.map((column) => this.#textOf(column, row)));
    if (!this.#widths) grid.unshift(this.#columns.map(({ title }) => title));
    this.#widths ??= this.#measure(grid);
    const widths = this.#widths;
    return grid.map((cells) => cells.map((text, index) => this.#fit(text, index, widths[index] ?? 0)).join(GAP));
  }

  #isCut(column: Column<Row> | undefined): boolean {
    return this.#screenWidth !== undefined && column?.shrinks === true;
  }

  #textOf(column: Column<Row>, row: Row): string {
    const cell = column.cell(row) ?? "-";
    if (typeof cell === "number") return cell.toLocaleString("en-US");
    return printable(this.#isCut(column) ? cell.slice(0, LONGEST_SHOWN) : cell);
  }

  /** The columns that shrink share the room that the others leave, and the last gets what remains. */
  #measure(grid: readonly string[][]): number[] {
    const last = this.#columns.length - 1;
    const widths = this.#columns.map((_, index) =>
      grid.reduce((widest, cells) => Math.max(widest, stringWidth(cells[index]?.slice(0, WIDEST) ?? "")), 0),
    );
    const cut = [...widths.keys()].filter((index) => this.#isCut(this.#columns[index]));
    const fixed = widths.reduce((sum, width, index) => sum + (cut.includes(index) ? 0 : width), GAP.length * last);
    let room = (this.#screenWidth ?? 0) - fixed;
    for (const [done, index] of cut.entries()) {
      const share = Math.max(Math.floor(room / (cut.length - done)), NARROWEST);
      widths[index] = index === last ? share : Math.min(widths[index] ?? 0, share);
      room -= widths[index];
    }
    return widths;
  }

  #fit(whole: string, index: number, width: number): string {
    const column = this.#columns[index];
    const text = this.#isCut(column) ? truncate(whole, width) : whole;
    if (index === this.#columns.length - 1 && !column?.align) return text;
    const padding = " ".repeat(Math.max(width - stringWidth(text), 0));
    return column?.align ? padding + text : text + padding;
  }
}
