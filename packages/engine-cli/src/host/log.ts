import { destination, type Logger, levels, pino, stdTimeFunctions } from "pino";
import { type Environment, readVariable } from "../environment.ts";
import { Failure } from "../failure.ts";
import { printable } from "../terminal/text.ts";

const LEVELS = [...Object.keys(levels.values), "silent"];

/** Turns pino's JSON line into the one to write. */
export async function lineFormat(isTerminal: boolean): Promise<(line: string) => string> {
  // JSON leaves the controls beyond ASCII as they are, and terminals obey them.
  const escaped = (line: string): string => line.replaceAll(/\P{ASCII}+/gu, printable);
  if (!isTerminal) return escaped;
  const { prettyFactory } = await import("pino-pretty");
  // Fields are printed as one line of JSON, so users' text cannot pose as a log line. `report` repeats its message.
  const pretty = prettyFactory({ singleLine: true, errorLikeObjectKeys: [], ignore: "report" });
  return (line) => escaped(pretty(line));
}

/**
 * Writes to standard output, and synchronously, so that the last lines before an exit are not lost.
 * A line that cannot be written, as on a full disk, is dropped: logging never fails the work that logs.
 */
function openOutput(): (text: string) => void {
  let output: ReturnType<typeof destination> | undefined;
  return (text) => {
    // A stream that has failed would keep every later line in memory.
    output ??= destination({ sync: true }).on("error", () => {
      output = undefined;
    });
    output.write(text);
  };
}

export async function createLog(env: Environment): Promise<Logger> {
  const level = readVariable(env, "III_LOG_LEVEL")?.toLowerCase() ?? "info";
  if (!LEVELS.includes(level)) throw new Failure(`III_LOG_LEVEL: Expected one of ${LEVELS.join(", ")}.`);
  const format = await lineFormat(process.stdout.isTTY);
  const write = openOutput();
  return pino(
    { level, base: null, timestamp: stdTimeFunctions.isoTime, formatters: { level: (label) => ({ level: label }) } },
    { write: (line) => write(format(line)) },
  );
}
