import { ignore } from "@iii-ts/protocol";

type LogMethod = (fields: Record<string, unknown>, message: string) => void;

/** The part of pino's interface that the engine uses. Users' text goes in `fields`, never in `message`. */
export interface Logger {
  debug: LogMethod;
  info: LogMethod;
  warn: LogMethod;
  error: LogMethod;
}

export const silentLogger: Logger = { debug: ignore, info: ignore, warn: ignore, error: ignore };

/** The default of an embedded engine: problems only. */
export const consoleLogger: Logger = {
  ...silentLogger,
  warn: (fields, message) => console.warn("[iii]", message, fields),
  error: (fields, message) => console.error("[iii]", message, fields),
};
