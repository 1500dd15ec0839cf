import { type Clock, type ClockJump, PROBATION_MS } from "@iii-ts/protocol";
import type { Logger } from "../observe/logger.ts";

const MESSAGES: Record<ClockJump["fate"], string> = {
  ignored: `The system clock jumped; the engine keeps its own time unless the new one lasts ${PROBATION_MS / 1000} s`,
  undone: "The system clock jumped back to the engine's time",
  followed: "The system clock jumped, or the machine slept; the engine now follows the new time",
};

export function logJumps(clock: Clock, log: Logger): (() => void) | undefined {
  return clock.onJump?.(({ byMs, fate }) => log.warn({ by_ms: byMs }, MESSAGES[fate]));
}
