// The names that the manual teaches. `core/adapter` and `core/worker` have more for those authors.

export {
  applyUpdateOps,
  type Change,
  type Clock,
  EngineError,
  type JobStatus,
  type JsonObject,
  type JsonText,
  notApplied,
  outcomeUnknown,
  systemClock,
  type TraceContext,
  type UpdateOp,
  type UpdateOpError,
  type UpdateOptions,
  type UpdateResult,
  unsupported,
} from "@iii-ts/protocol";
export { z } from "zod";
export { ConfigError } from "./config/config-error.ts";
export { duration, flag, integer, settings } from "./config/schema.ts";
export { type AdapterSelection, adapterSelection } from "./engine/backends.ts";
export { EngineBuilder } from "./engine/builder.ts";
export type { CallOptions, Engine, EngineOptions, TriggerRequest } from "./engine/engine.ts";
export type { FunctionHandler } from "./engine/local-peer.ts";
export type { CallContext } from "./engine/peer.ts";
export type { Trigger, TriggerEnd, TriggerType } from "./engine/trigger-table.ts";
export type { Allowance } from "./flow/byte-budget.ts";
export type { Guarantees } from "./guarantees.ts";
export { consoleLogger, type Logger, silentLogger } from "./logger.ts";
export type { Tracer } from "./observe/tracer.ts";
export {
  type BudgetTerms,
  type Consumer,
  type DeadJob,
  type DeadLetters,
  type Deliver,
  type Demand,
  type FullQueueAdapter,
  type Inbox,
  type InboxStats,
  type Inspect,
  inboxKey,
  type Job,
  type JobControl,
  type Lease,
  type NewJob,
  type Outcome,
  type Page,
  type PageRequest,
  type Queue,
  type QueueAdapter,
  type QueueFeature,
  type RateLimit,
  type Receipt,
  type Receipts,
  type Records,
  receipts,
  SERIAL_GROUP,
  type StoredJob,
  type SubscribeOptions,
  type Subscription,
} from "./queue/adapter.ts";
export { openMemoryQueue } from "./queue/memory/memory-queue.ts";
export { JobPump } from "./queue/pump/job-pump.ts";
export type { Claim, Exchange, Exchanged, JobStore, Settlement, StoreSignals } from "./queue/pump/job-store.ts";
export type { Dump, InboxSwitches, MovedJob, Transfer } from "./queue/transfer.ts";
export { liftTransport } from "./queue/transport/lift.ts";
export type { TransportMessage } from "./queue/transport/message.ts";
export type { QueueTransport } from "./queue/transport/transport.ts";
export { type AdapterDefinition, type AdapterKind, type Adapters, registerAdapter } from "./registry/adapters.ts";
export { registerWorker, type Worker, type WorkerDefinition } from "./registry/workers.ts";
export type { Snapshot, TakeSnapshot } from "./snapshot.ts";
export type { Commit, Entry, Key, ScanRequest, StateAdapter, Transactional, Version } from "./state/adapter.ts";
export { deriveStateAdapter, type TransactionalBackend } from "./state/derive.ts";
export { compareKeys } from "./state/key-order.ts";
export { addsData } from "./state/records.ts";
export { wrapAdapter } from "./wrapping/wrap.ts";
