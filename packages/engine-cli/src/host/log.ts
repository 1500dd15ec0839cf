import { type DestinationStream, destination, type Logger, levels, pino, stdTimeFunctions } from "pino";
import { type Environment, readVariable } from "../environment.ts";
import { Failure } from "../failure.ts";

const LEVELS = [...Object.keys(levels.values), "silent"];

async function terminalStream(): Promise<DestinationStream> {
  const { default: pretty } = await import("pino-pretty");
  // Fields are printed as one line of JSON, so users' text cannot pose as a log line. `report` repeats its message.
  return pretty({ sync: true, singleLine: true, errorLikeObjectKeys: [], ignore: "report" });
}

/** Writes to standard output, and synchronously, so that the last lines before an exit are not lost. */
export async function createLog(env: Environment): Promise<Logger> {
  const level = readVariable(env, "III_LOG_LEVEL")?.toLowerCase() ?? "info";
  if (!LEVELS.includes(level)) throw new Failure(`III_LOG_LEVEL: Expected one of ${LEVELS.join(", ")}.`);
  return pino(
    { level, base: null, timestamp: stdTimeFunctions.isoTime, formatters: { level: (label) => ({ level: label }) } },
    process.stdout.isTTY ? await terminalStream() : destination({ sync: true }),
  );
}
