import type { Duration, JobSettings } from "@iii-ts/protocol";
import type { Callable, EnqueueOptions } from "../../typed/functions.ts";
import type { ScopeRef } from "../../typed/scope-types.ts";
import type { Transaction } from "../../typed/transaction-draft.ts";
import type { Eventually } from "../../typed/validation.ts";
import type { AnySignals, Startable } from "../../typed/workflow-definition.ts";
import type { StartOptions } from "../../typed/workflow-schemas.ts";

/** What JSON makes of a value: a `Date`, for one, becomes text. */
export type AsJson<Value> = Value extends { toJSON(): infer Json }
  ? Json
  : Value extends object
    ? { [Key in keyof Value]: AsJson<Value[Key]> }
    : Value;

export interface StepContext {
  /** From 1. */
  readonly attempt: number;
  /** Fires when the attempt times out, or its result is no longer wanted. */
  readonly signal: AbortSignal;
  /** The same in every attempt, and different for every step and run. Give it to an API as its idempotency key. */
  readonly key: string;
}

/** The defaults are a job's: three attempts, a backoff from one second, and 15 minutes for each attempt. */
export interface StepOptions<Value> extends JobSettings {
  /** Runs if the step has succeeded and the run then fails or is cancelled. */
  undo?(result: AsJson<Value>, context: StepContext): unknown;
}

export interface TransactionStepOptions<Value> extends JobSettings {
  /** As a step's, and a transaction itself. */
  undo?(transaction: Transaction, result: AsJson<Value>): unknown;
}

export type CallOptions = Pick<EnqueueOptions, "queue" | "priority" | "delay_ms" | keyof JobSettings>;

export interface WaitOptions {
  timeout?: Duration;
}

/**
 * What a workflow's function works through. The function is replayed from its start after a crash or a long wait, so
 * whatever has an effect, or may give another answer next time, belongs in a step.
 */
export interface WorkflowRun<Heard = AnySignals, Input = unknown> {
  readonly id: string;
  /** Fires when the run is cancelled, or ends. */
  readonly signal: AbortSignal;
  /** Runs `work` until it succeeds, and records its result. Throws its last error once it is out of attempts. */
  step<Value>(
    name: string,
    work: (context: StepContext) => Eventually<Value>,
    options?: StepOptions<NoInfer<Value>>,
  ): Promise<AsJson<Value>>;
  /** A step whose record commits with all that `body` does, so it happens exactly once. */
  transaction<Value>(
    name: string,
    body: (transaction: Transaction) => Eventually<Value>,
    options?: TransactionStepOptions<NoInfer<Value>>,
  ): Promise<AsJson<Value>>;
  sleep(name: string, time: Duration | Date): Promise<void>;
  /** Gives the data of the next signal with this name, or `undefined` at the timeout. */
  waitFor<Name extends keyof Heard & string>(signal: Name, options?: { timeout?: undefined }): Promise<Heard[Name]>;
  waitFor<Name extends keyof Heard & string>(signal: Name, options: WaitOptions): Promise<Heard[Name] | undefined>;
  /** Gives the first value of the key that satisfies `predicate`, or `undefined` at the timeout. It misses none. */
  waitUntil<Value>(
    name: string,
    scope: ScopeRef<Value, unknown>,
    key: string,
    predicate: (value: Value | undefined) => unknown,
    options?: WaitOptions,
  ): Promise<Value | undefined>;
  /** Runs a function as a job, under its queue's limits, and gives its result. */
  call<Payload, Result>(
    name: string,
    definition: Callable<Payload, Result>,
    payload: NoInfer<Payload>,
    options?: CallOptions,
  ): Promise<Result>;
  /** Starts another run, and gives its result. */
  child<ChildInput, Result>(
    name: string,
    workflow: Startable<ChildInput, Result, unknown>,
    input: NoInfer<ChildInput>,
    options?: StartOptions,
  ): Promise<Result>;
  /** As `Promise.race`, and withdraws the losers: those that `run` gave, also with `then` or `catch` on them. */
  race<Waits extends readonly unknown[] | []>(waits: Waits): Promise<Awaited<Waits[number]>>;
  /** Starts afresh under the same id, with the unread signals and nothing else. Return what it gives. */
  continueWith(input: Input): Promise<never>;
  /** The time, in milliseconds, of the latest result that the function has been given, or else of its start. */
  now(): number;
  uuid(): string;
  /** Stores a small JSON value, for `get` and `watch` to show. A step may call it too. */
  progress(value: unknown): void;
}

export type WorkflowFunction<Received, Returned, Heard = AnySignals, Input = Received> = (
  input: Received,
  run: WorkflowRun<Heard, Input>,
) => Eventually<Returned>;
