export {
  type DefinitionOptions,
  defineFunction,
  type EnqueueOptions,
  type FunctionDefinition,
  type Handler,
  type RunContext,
} from "./functions.ts";
export type { Job, KeptJob } from "./jobs.ts";
export { type Op, UpdateError } from "./ops.ts";
export type { ChangeOptions, CheckedEvent, Entry, Scope, Watch, WatchOptions, WriteOptions } from "./scope-types.ts";
export type { TransactionOptions, TransactionResult } from "./transaction.ts";
export type { Transaction } from "./transaction-draft.ts";
export type { TypedClient } from "./typed-client.ts";
export type { Schema } from "./validation.ts";
