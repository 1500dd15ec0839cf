export type {
  ChannelRef,
  ChannelRef as StreamChannelRef,
  Duration,
  ErrorBody,
  HistoryEntry,
  JobMetadata,
  JobOptions,
  JobSettings,
  JobView,
  RecordedError,
  RunStatus,
  RunSummary,
  RunView,
  TraceContext,
  Waiting,
} from "@iii-ts/protocol";
export {
  type EnqueueResult,
  TriggerAction,
  type TriggerAction as TriggerActionType,
  type TriggerRequest,
} from "./calls/request.ts";
export type { Channel } from "./channels/channels.ts";
export { ChannelReader } from "./channels/reader.ts";
export { ChannelWriter } from "./channels/writer.ts";
export { type Client, registerWorker } from "./client.ts";
export type { ConnectionEvents } from "./client-core.ts";
export * from "./compat/engine.ts";
export {
  type ApiRequest,
  type ApiResponse,
  type HttpRequest,
  type HttpResponse,
  http,
  type InternalHttpRequest,
  type StreamRequest,
  type StreamResponse,
} from "./compat/http.ts";
export type * from "./compat/stream.ts";
export type * from "./compat/types.ts";
export type { IIIConnectionState } from "./connection/connections.ts";
export type * from "./connection/link.ts";
export * from "./errors.ts";
export type { CallMetadata, FunctionHandler, HandlerContext } from "./handlers/context.ts";
export type { IIIClient, IIIClient as ISdk } from "./iii-client.ts";
export { Logger } from "./logger.ts";
export type { IIIReconnectionConfig, InitOptions, TelemetryOptions } from "./options.ts";
export type * from "./registrations/types.ts";
export * from "./state.ts";
export {
  type DefinitionOptions,
  defineFunction,
  type EnqueueOptions,
  type FunctionDefinition,
  type Handler,
  type RunContext,
} from "./typed/functions.ts";
export type { Job, KeptJob } from "./typed/jobs.ts";
export { type Op, UpdateError } from "./typed/ops.ts";
export { eventStream, type ServerSentEvent } from "./typed/routes/event-stream.ts";
export type {
  HttpMethod,
  RouteAddress,
  RouteHandler,
  RouteOptions,
  RouteReply,
  RouteRequest,
  RouteTarget,
} from "./typed/routes/types.ts";
export type { RunHandle, SignalOptions } from "./typed/run-handle.ts";
export type {
  ChangeOptions,
  CheckedEvent,
  Entry,
  Scope,
  Watch,
  WatchOptions,
  WriteOptions,
} from "./typed/scope-types.ts";
export type { PubSub, Stream, StreamChangeOptions } from "./typed/stream.ts";
export { defineTopic, type TopicDefinition } from "./typed/topics.ts";
export type { TransactionOptions, TransactionResult } from "./typed/transaction.ts";
export type { Transaction } from "./typed/transaction-draft.ts";
export type { DeadLetter, DeadLetterFilter, ScheduleOptions, Tick, TriggerOptions } from "./typed/triggers.ts";
export type { TypedClient } from "./typed/typed-client.ts";
export type { Schema } from "./typed/validation.ts";
export { defineWorkflow, type WorkflowDefinition, type WorkflowOptions } from "./typed/workflow-definition.ts";
export type { StartOptions } from "./typed/workflow-schemas.ts";
export type * from "./workflows/replay/run.ts";
