import { median } from "./measure.mjs";

export function figure(value) {
  if (value < 100) return value.toFixed(2);
  const step = value < 10_000 ? 10 : 100;
  return (Math.round(value / step) * step).toLocaleString("en-US");
}

/** The median, and half the range as a share of it. */
export function withSpread(samples) {
  const middle = median(samples);
  return `${figure(middle)} ±${Math.round((50 * (Math.max(...samples) - Math.min(...samples))) / middle)}%`;
}

export const ratio = (samples, against) => `${(median(samples) / median(against)).toFixed(2)}×`;

/** Prints Markdown. */
export function printTable(head, rows) {
  const widths = head.map((_, column) => Math.max(...[head, ...rows].map((row) => row[column].length)));
  const line = (row) => `| ${row.map((cell, column) => cell.padEnd(widths[column])).join(" | ")} |`;
  console.log(["", line(head), line(widths.map((width) => "-".repeat(width))), ...rows.map(line)].join("\n"));
}
