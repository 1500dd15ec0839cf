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
