import type { FunctionHandler } from "../handlers/context.ts";

type Metadata = Record<string, unknown>;

/** A JSON Schema, shown by the discovery functions and not enforced. */
export type RegisterFunctionFormat = Record<string, unknown>;

export interface RegisterFunctionOptions {
  description?: string;
  request_format?: RegisterFunctionFormat;
  response_format?: RegisterFunctionFormat;
  metadata?: Metadata;
}

export interface RegisterFunctionInput extends RegisterFunctionOptions {
  id: string;
}

export interface FunctionRef {
  id: string;
  unregister(): void;
}

export interface RegisterTriggerInput {
  type: string;
  function_id: string;
  config?: unknown;
  metadata?: Metadata;
}

export interface Trigger {
  /** Ends the subscription. Disconnecting and `shutdown()` only pause a durable one. */
  unregister(): void;
}

export interface RegisterTriggerTypeInput {
  id: string;
  description?: string;
  trigger_request_format?: RegisterFunctionFormat;
  call_request_format?: RegisterFunctionFormat;
}

export interface TriggerConfig<TConfig> {
  id: string;
  function_id: string;
  config: TConfig;
  metadata?: Metadata;
}

/** Provides a trigger type. Each trigger that it accepts is unregistered before it is registered again. */
export interface TriggerHandler<TConfig> {
  /** Throws to refuse the trigger. */
  registerTrigger(trigger: TriggerConfig<TConfig>): Promise<void> | void;
  /** Also called for every trigger when the connection ends. The engine offers them again on the next one. */
  unregisterTrigger(trigger: TriggerConfig<TConfig>): Promise<void> | void;
}

export interface TriggerTypeRef<TConfig = unknown> {
  id: string;
  registerTrigger(functionId: string, config: TConfig, metadata?: Metadata): Trigger;
  /** Registers a function, and a trigger of this type for it. */
  registerFunction(functionId: string, handler: FunctionHandler, config: TConfig, metadata?: Metadata): FunctionRef;
  unregister(): void;
}
