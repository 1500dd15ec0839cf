export type { ErrorBody, JobMetadata, JobOptions, JobView, TraceContext } from "@iii-ts/protocol";
export {
  type EnqueueResult,
  TriggerAction,
  type TriggerAction as TriggerActionType,
  type TriggerRequest,
} from "./calls/request.ts";
export { type Client, registerWorker } from "./client.ts";
export * from "./compat/engine.ts";
export type * from "./compat/stream.ts";
export type * from "./compat/types.ts";
export type { IIIConnectionState } from "./connection/connection.ts";
export type * from "./connection/link.ts";
export * from "./errors.ts";
export type { CallMetadata, FunctionHandler, HandlerContext } from "./handlers/context.ts";
export type { IIIClient, IIIClient as ISdk } from "./iii-client.ts";
export { Logger } from "./logger.ts";
export type { IIIReconnectionConfig, InitOptions, TelemetryOptions } from "./options.ts";
export type * from "./registrations/types.ts";
export type { ConnectionEvents } from "./session.ts";
export * from "./state.ts";
export * from "./typed/index.ts";
