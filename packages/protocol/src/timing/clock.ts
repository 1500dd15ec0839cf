import { EventEmitter } from "node:events";
import { uptime } from "node:os";
import { performance } from "node:perf_hooks";
import { type ClockJump, SteadyTime } from "./steady-time.ts";

/** Governs delays, backoff, timeouts and lifetimes, so that a test can move them. */
export interface Clock {
  /** Milliseconds since the Unix epoch. */
  now(): number;
  /** Runs `callback` once after `ms`, unless the returned function is called first. */
  after(ms: number, callback: () => void): () => void;
  /** Tells when the time was set, so that waits for a certain time can start afresh. The function returned stops that. */
  onJump?(listener: (jump: ClockJump) => void): () => void;
  /** Added to the error of an attempt that times out, by a clock that runs ahead of real time. */
  readonly timeoutAdvice?: string;
}

const LONGEST_TIMER_MS = 2 ** 31 - 1;
/** A jump shows only when the time is read, so it is read this often while anyone listens. */
const WATCH_MS = 1000;

const jumps = new EventEmitter<{ jump: [ClockJump] }>().setMaxListeners(0);
const time = new SteadyTime(
  { wall: Date.now, running: () => performance.now(), uptime: () => uptime() * 1000 },
  // Later, because the time may have been read in the middle of a transaction.
  (jump) => queueMicrotask(() => jumps.emit("jump", jump)),
);

export const systemClock: Clock = {
  now: () => time.now(),
  onJump(listener) {
    const watch = setInterval(() => time.now(), WATCH_MS).unref();
    jumps.on("jump", listener);
    return () => {
      clearInterval(watch);
      jumps.off("jump", listener);
    };
  },
  after(ms, callback) {
    let timer: NodeJS.Timeout;
    // Node fires a longer timer at once, so a long wait is a chain of them.
    const wait = (left: number): void => {
      timer =
        left > LONGEST_TIMER_MS
          ? setTimeout(wait, LONGEST_TIMER_MS, left - LONGEST_TIMER_MS)
          : setTimeout(callback, Math.max(left, 0));
    };
    wait(ms);
    return () => clearTimeout(timer);
  },
};
