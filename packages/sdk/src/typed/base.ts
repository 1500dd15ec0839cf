import { setTimeout as sleep } from "node:timers/promises";
import { codeOf } from "@iii-ts/protocol";
import { NoRetryError } from "../errors.ts";
import type { IIIClient } from "../iii-client.ts";
import type { Unchecked } from "../unchecked.ts";

/** What the typed layer is built on. */
export interface Base {
  client: IIIClient;
  call<Result = Unchecked>(functionId: string, payload: unknown): Promise<Result>;
  /** `shutdown()` lets `work` finish like a call in flight, if it calls through the base that it is given. */
  asOneCall<T>(work: (base: Base) => Promise<T>): Promise<T>;
  /** Runs a callback, and passes what it throws to `onError`. */
  guard(callback: () => unknown): Promise<void>;
}

/** Waits longer with more `failures`, and for a random time, so that competing clients do not retry together. */
export function pause(failures: number, longestMs: number): Promise<void> {
  return sleep(Math.random() * Math.min(2 ** failures, longestMs));
}

/** A payload that is not valid now never will be. */
export async function orNoRetry<T>(validated: () => T | Promise<T>): Promise<T> {
  try {
    return await validated();
  } catch (error) {
    throw codeOf(error) === "VALIDATION_FAILED" ? new NoRetryError((error as Error).message, { cause: error }) : error;
  }
}

/** One wait on the engine. Shorter than the call's own timeout, so that silence means an outage. */
const WAIT_MS = 25_000;
const LONGEST_WAIT_MS = 24 * 60 * 60_000;
const REPLY_MARGIN_MS = 5000;

/** Whether the same call may succeed once the client has reconnected. */
export function isOutage(error: unknown): boolean {
  return ["CONNECTION_LOST", "SHUTTING_DOWN", "TIMEOUT"].includes(codeOf(error) ?? "");
}

/** Repeats a call that takes `timeout_ms` and may fail with `AWAIT_TIMEOUT`, also through outages. */
export async function awaitOnEngine<Result>(
  { client }: Base,
  function_id: string,
  payload: object,
  timeoutMs: number,
): Promise<Result> {
  const deadline = performance.now() + timeoutMs;
  for (let outages = 0, waitedMs = 0, waitMs = WAIT_MS; ; ) {
    const askedAt = performance.now();
    // The engine's own waits count too, since a test engine's clock runs ahead of this one.
    const left = Math.max(Math.ceil(Math.min(deadline - askedAt, timeoutMs - waitedMs)), 0);
    const timeout_ms = Math.min(left, waitMs);
    try {
      const replyMs = timeout_ms + REPLY_MARGIN_MS;
      return await client.trigger({ function_id, payload: { timeout_ms, ...payload }, timeoutMs: replyMs });
    } catch (error) {
      if (codeOf(error) === "AWAIT_TIMEOUT" && left > waitMs) {
        waitedMs += timeout_ms;
        // Such a clock then passes days in a few calls.
        waitMs = performance.now() - askedAt < WAIT_MS / 2 ? Math.min(waitMs * 4, LONGEST_WAIT_MS) : WAIT_MS;
      } else if (isOutage(error) && performance.now() < deadline) await pause(++outages + 4, 1000);
      else throw error;
    }
  }
}
