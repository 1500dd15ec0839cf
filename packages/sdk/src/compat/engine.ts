import type { Unchecked } from "../unchecked.ts";

export const EngineFunctions = {
  REGISTER_WORKER: "engine::workers::register",
  LIST_WORKERS: "engine::workers::list",
  INFO_WORKERS: "engine::workers::info",
  LIST_FUNCTIONS: "engine::functions::list",
  INFO_FUNCTIONS: "engine::functions::info",
  LIST_TRIGGERS: "engine::triggers::list",
  INFO_TRIGGERS: "engine::triggers::info",
  LIST_TRIGGER_TYPES: "engine::trigger-types::list",
  LIST_REGISTERED_TRIGGERS: "engine::registered-triggers::list",
  INFO_REGISTERED_TRIGGERS: "engine::registered-triggers::info",
} as const;

export const EngineTriggers = { FUNCTIONS_AVAILABLE: "engine::functions-available", LOG: "log" } as const;

/** A handler as `iii-sdk` types it, which a program can also call with the payload alone. */
export type RemoteFunctionHandler<TInput = Unchecked, TOutput = Unchecked> = (
  payload: TInput,
  metadata?: Unchecked,
) => Promise<TOutput>;
