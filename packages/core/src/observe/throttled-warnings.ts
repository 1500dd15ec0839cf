import type { Logger } from "../logger.ts";

const INTERVAL_MS = 60_000;

/** `kind` defaults to the message, and has to come from a fixed set. */
export type Warn = (fields: Record<string, unknown>, message: string, kind?: string) => void;

/** Logs each kind of warning at most once a minute, for faults that repeat as fast as somebody retries. */
export function throttledWarnings(log: Logger): Warn {
  const loggedAt = new Map<string, number>();
  return (fields, message, kind = message) => {
    if (Date.now() - (loggedAt.get(kind) ?? 0) < INTERVAL_MS) return;
    loggedAt.set(kind, Date.now());
    log.warn(fields, message);
  };
}
