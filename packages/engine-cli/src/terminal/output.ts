import { codeOf, messageOf } from "@iii-ts/protocol";
import { Failure } from "../failure.ts";
import { json, printable } from "./text.ts";

// Results go to standard output. Notes, questions and progress go to standard error.

export interface OutputOptions {
  json?: boolean;
}

const READER_GONE = new Set(["EPIPE", "ECONNRESET", "ERR_STREAM_DESTROYED"]);

/** Writes `text` as it is, and waits for a slow reader. False once nobody reads, which is no failure. */
export function write(text: string): Promise<boolean> {
  return new Promise((resolve, reject) => {
    process.stdout.write(text, (error) => {
      if (!error || READER_GONE.has(codeOf(error) ?? "")) resolve(!error);
      else reject(new Failure(`Cannot write the output: ${messageOf(error)}`));
    });
  });
}

function textOf(lines: readonly string[]): string {
  return lines.map((line) => `${printable(line)}\n`).join("");
}

/** Each item stays one line, whatever it holds. */
export function print(lines: readonly string[]): Promise<boolean> {
  return write(textOf(lines));
}

export function note(...lines: string[]): void {
  process.stderr.write(textOf(lines));
}

/** A command's result: `value` with `--json`, and `lines` without. */
export async function report(options: OutputOptions, value: unknown, ...lines: string[]): Promise<void> {
  await print(options.json ? [json(value)] : lines);
}
