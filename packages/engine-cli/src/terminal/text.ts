import { stringifyJson } from "@iii-ts/protocol";

/** What moves the cursor, starts an escape sequence or a line, or reorders the text around it. */
const UNPRINTABLE = /[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;
const SHORT_ESCAPES: Record<string, string> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

/** One line that a terminal only shows. The escapes are JSON's, so JSON text keeps its meaning. */
export function printable(text: string): string {
  return text.replaceAll(
    UNPRINTABLE,
    (sign) => SHORT_ESCAPES[sign] ?? `\\u${sign.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** For text whose line breaks are ours. */
export function printableLines(text: string): string {
  return text.split("\n").map(printable).join("\n");
}

/** Printable JSON, with long integers exact. */
export function json(value: unknown, indent?: number): string {
  return printableLines(stringifyJson(value, indent));
}

/** As `1 job` or `12,000 jobs`. */
export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en-US")} ${noun}${count === 1 ? "" : "s"}`;
}
