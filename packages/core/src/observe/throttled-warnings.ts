import { messageOf } from "@iii-ts/protocol";
import type { Logger } from "./logger.ts";

const INTERVAL_MS = 60_000;
/** Enough to show a pattern, and all of a small mishap. */
const SHARED_BURST = 10;

type Fields = Record<string, unknown>;

/** `kind` defaults to the message. Each kind has an allowance of its own, so it must not be an id or a client's text. */
export type Warn = (fields: Fields, message: string, kind?: string) => void;

interface Interval {
  count: number;
  latest?: [Fields, string];
}

/**
 * Logs each kind of warning at most `burst` times a minute, for faults that repeat as fast as somebody retries.
 * When the minute ends, the latest of the rest is logged, with the number of the others in `left_out`.
 */
export function throttledWarnings(log: Logger, burst = 1): Warn {
  const intervals = new Map<string, Interval>();
  const begin = (kind: string): Interval => {
    const interval: Interval = { count: 0 };
    intervals.set(kind, interval);
    setTimeout(() => {
      intervals.delete(kind);
      const { latest, count } = interval;
      if (latest) log.warn({ ...latest[0], left_out: count - burst - 1 }, latest[1]);
    }, INTERVAL_MS).unref();
    return interval;
  };
  return (fields, message, kind = message) => {
    const interval = intervals.get(kind) ?? begin(kind);
    if (++interval.count <= burst) log.warn(fields, message);
    else interval.latest = [fields, message];
  };
}

const shared = new WeakMap<Logger, Warn>();

/** The throttle that all users of one logger share. */
export function warningsOf(log: Logger): Warn {
  const warn = shared.get(log) ?? throttledWarnings(log, SHARED_BURST);
  shared.set(log, warn);
  return warn;
}

/** A rejection handler for background work, whose failure no caller would hear of. */
export function logFailure(log: Logger, message: string, fields?: Fields): (error: unknown) => void {
  return (error) => warningsOf(log)({ ...fields, error: messageOf(error) }, message);
}
