import { only } from "../option-checks.ts";
import type { Unchecked } from "../unchecked.ts";
import type { Schema } from "./validation.ts";

/** The data of each signal, by its name. */
export type AnySignals = Record<string, Unchecked>;

export interface WorkflowOptions<Input, Result, Signals, Received, Returned, Heard> {
  description?: string;
  /** Checked by whoever starts a run, and again before the workflow's function. */
  input?: Schema<Input, Received>;
  /** Checked by whoever reads the result. */
  result?: Schema<Returned, Result>;
  /** With this, the run takes no signal of another name. */
  signals?: { [Name in keyof Signals]: Schema<Signals[Name], unknown> } & {
    [Name in keyof Heard]: Schema<unknown, Heard[Name]>;
  };
  /** With shards, its runs are in the shard of this tag, and commit with the scopes that have `{tag}` in their names. */
  tag?: string;
  /** How many of its runs work at once, per engine. A run that only waits does not count. Default: 256. */
  concurrency?: number;
}

/**
 * A workflow's id and types, to share between the code that runs it and the code that starts it.
 * `Received`, `Returned` and `Heard` are the workflow's side, and differ only where a schema transforms.
 */
export interface WorkflowDefinition<
  Input = unknown,
  Result = unknown,
  Signals = AnySignals,
  Received = Input,
  Returned = Result,
  Heard = Signals,
> extends WorkflowOptions<Input, Result, Signals, Received, Returned, Heard> {
  readonly id: string;
  readonly isWorkflow: true;
}

/** A definition as those who start it see it. */
export type Startable<Input, Result, Signals = AnySignals> = WorkflowDefinition<
  Input,
  Result,
  Signals,
  unknown,
  unknown,
  unknown
>;

export type AnyWorkflow = WorkflowDefinition<unknown, unknown, unknown, unknown, unknown, unknown>;

const checkOptions = only<Omit<AnyWorkflow, "id" | "isWorkflow">>("defineWorkflow", {
  description: true,
  input: true,
  result: true,
  signals: true,
  tag: true,
  concurrency: true,
});

export function defineWorkflow<
  Input = void,
  Result = unknown,
  Signals = AnySignals,
  Received = Input,
  Returned = Result,
  Heard = Signals,
>(
  id: string,
  options: WorkflowOptions<Input, Result, Signals, Received, Returned, Heard> = {},
): WorkflowDefinition<Input, Result, Signals, Received, Returned, Heard> {
  checkOptions(options as object);
  return { ...options, id, isWorkflow: true };
}
