import type { StepId, StepRecord, WaitTarget } from "@iii-ts/protocol";
import type { Transaction } from "../../typed/transaction-draft.ts";
import type { Eventually } from "../../typed/validation.ts";
import type { StepContext } from "./run.ts";

/** Code that the worker runs for a step. */
export type Work = { max_retries?: number; backoff_ms?: number; timeout_ms: number } & (
  | { run(context: StepContext): unknown }
  | { transact(transaction: Transaction): unknown }
);

export type WaitDetails = Omit<StepRecord & { type: "wait" }, keyof StepId | "type">;

/** What the workflow's function asks for. It has `work`, or a `wait`. */
export interface Request {
  work?: Work;
  undo?(result: unknown): Work;
  wait?: WaitDetails;
  /** Throws if the wait must not begin. */
  check?(): Eventually<unknown>;
  /** Passes a recorded value through its schema. */
  read?(value: unknown): Eventually<unknown>;
  /** Whether a wait on state ends with this value. */
  accepts?(value: unknown): Promise<boolean>;
}

/** One step, as one execution has asked for it. */
export interface Step extends Request {
  readonly id: StepId;
  readonly key: string;
  /** `settled` once the function has been given its outcome, or will never be. */
  phase: "open" | "settled" | "withdrawn";
  resolve(value: unknown): void;
  reject(error: unknown): void;
}

export function targetOf({ wait }: Request): WaitTarget {
  return { scope: wait?.scope, key: wait?.key };
}
