import { type Clock, EngineError } from "@iii-ts/core";
import type { Peer } from "@iii-ts/core/worker";

/** A timer that is later than this was held up by the engine, whose sockets then get as long to be read. */
const STALL_MS = 1000;

function timedOut(timeoutMs: number, { timeoutAdvice }: Clock): EngineError {
  const message = `The attempt ran longer than timeout_ms (${timeoutMs}).`;
  return new EngineError("JOB_TIMEOUT", timeoutAdvice ? `${message} ${timeoutAdvice}` : message);
}

/**
 * Ends an attempt on `peer` once it has run for `timeoutMs`. Returns the function that calls that off.
 * Handlers that block take turns, so the time starts again with each turn, up to `timeoutMs` for each call in the line.
 */
export function limitTime(
  clock: Clock,
  peer: Peer,
  timeoutMs: number,
  end: (error: EngineError) => void,
  earlierStart?: number,
): () => void {
  const startedAt = earlierStart ?? clock.now();
  const { load: placeInLine } = peer;
  let dueAt = startedAt + timeoutMs;
  let hasStalled = false;
  const check = (): void => {
    const now = clock.now();
    const { at = startedAt, load = 1 } = peer.latestTurn ?? {};
    let nextAt = Math.min(at + timeoutMs, startedAt + Math.max(placeInLine, load) * timeoutMs);
    if (!hasStalled && now - dueAt > STALL_MS) {
      hasStalled = true;
      nextAt = now + STALL_MS;
    }
    if (nextAt > Math.max(now, dueAt)) cancel = clock.after(nextAt - now, check);
    else end(timedOut(timeoutMs, clock));
    dueAt = nextAt;
  };
  let cancel = clock.after(earlierStart === undefined ? timeoutMs : Math.max(dueAt - clock.now(), 0), check);
  return () => cancel();
}
