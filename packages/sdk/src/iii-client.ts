import type { TriggerRequest } from "./calls/request.ts";
import type { Channel } from "./channels/channels.ts";
import type { ConnectionEvents } from "./client-core.ts";
import type { IStream } from "./compat/stream.ts";
import type { IIIConnectionState } from "./connection/connections.ts";
import type { CallMetadata, FunctionHandler } from "./handlers/context.ts";
import type {
  FunctionRef,
  RegisterFunctionInput,
  RegisterFunctionOptions,
  RegisterTriggerInput,
  RegisterTriggerTypeInput,
  Trigger,
  TriggerHandler,
  TriggerTypeRef,
} from "./registrations/types.ts";
import type { Unchecked } from "./unchecked.ts";

/** A worker's handle on an engine. Calls and registrations reach the engine in the order they are made. */
export interface IIIClient {
  registerFunction<TInput = Unchecked, TOutput = Unchecked, TMetadata = CallMetadata>(
    id: string | RegisterFunctionInput,
    handler: FunctionHandler<TInput, TOutput, TMetadata>,
    options?: RegisterFunctionOptions,
  ): FunctionRef;
  registerTrigger(trigger: RegisterTriggerInput): Trigger;
  registerTriggerType<TConfig = Unchecked>(
    type: RegisterTriggerTypeInput,
    handler: TriggerHandler<TConfig>,
  ): TriggerTypeRef<TConfig>;
  unregisterTriggerType(type: RegisterTriggerTypeInput): void;
  /** Calls a function. Rejects with an `InvocationError`. */
  trigger<TInput = unknown, TOutput = Unchecked>(request: TriggerRequest<TInput>): Promise<TOutput>;
  /** `disconnected` only after `shutdown()`, and never `failed`. */
  getConnectionState(): IIIConnectionState;
  /** Returns the function that removes the listener. */
  on<Name extends keyof ConnectionEvents>(name: Name, listener: (event: ConnectionEvents[Name]) => unknown): () => void;
  /** Takes no new work, lets handlers and calls finish within `shutdownTimeoutMs`, and closes. It never rejects. */
  shutdown(): Promise<void>;
  /** A label in iii 0.11, with no effect on routing. */
  registerService(service: { id: string; name?: string; description?: string; parent_service_id?: string }): void;
  /** `bufferSize` is in frames of up to 64 KiB. Default: 64. */
  createChannel(bufferSize?: number): Promise<Channel>;
  /** Keeps a stream's items in storage of the application's own. */
  createStream<TData>(name: string, stream: IStream<TData>): void;
}
