// The names that the manual teaches. `core/adapter` and `core/worker` have more for those authors.

export {
  applyUpdateOps,
  type Change,
  type Clock,
  EngineError,
  type JobMetadata,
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
export type { AdapterHost } from "./adapters/host.ts";
export type { AdapterKind, AdapterSelection, Adapters } from "./adapters/kinds.ts";
export { wrapAdapter } from "./adapters/wrap.ts";
export { EngineBuilder } from "./builder/builder.ts";
export type { FunctionHandler } from "./calls/local-peer.ts";
export type { CallContext } from "./calls/peer.ts";
export type { Trigger, TriggerEnd, TriggerType } from "./calls/trigger-table.ts";
export { ConfigError } from "./config/config-error.ts";
export { duration, flag, integer, settings } from "./config/schema.ts";
export { type AdapterDefinition, registerAdapter } from "./engine/adapter-registry.ts";
export { adapterSelection } from "./engine/backends.ts";
export type { CallOptions, Engine, EngineOptions, TriggerRequest } from "./engine/engine.ts";
export { registerWorker, type Worker, type WorkerDefinition } from "./engine/worker-registry.ts";
export type { Allowance } from "./flow/byte-budget.ts";
export { consoleLogger, type Logger, silentLogger } from "./observe/logger.ts";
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
  type Resumption,
  receipts,
  SERIAL_GROUP,
  type StoredJob,
  type SubscribeOptions,
  type Subscription,
  type TakeUp,
} from "./queue/adapter.ts";
export type { Intake, JobRequest } from "./queue/intake.ts";
export { openMemoryQueue } from "./queue/memory/memory-queue.ts";
export { JobPump } from "./queue/pump/job-pump.ts";
export type { Claim, Exchange, Exchanged, JobStore, Settlement, StoreSignals } from "./queue/pump/job-store.ts";
export type { Dump, InboxSwitches, MovedJob, Transfer } from "./queue/transfer.ts";
export { liftTransport } from "./queue/transport/lift.ts";
export type { TransportMessage } from "./queue/transport/message.ts";
export type { QueueTransport } from "./queue/transport/transport.ts";
export type { Commit, Entry, Key, ScanRequest, StateAdapter, Transactional, Version } from "./state/adapter.ts";
export { deriveStateAdapter, type TransactionalBackend } from "./state/derive.ts";
export { compareKeys } from "./state/key-order.ts";
export { addsData } from "./state/records.ts";
export type { Guarantees } from "./storage/guarantees.ts";
export type { Snapshot, TakeSnapshot } from "./storage/snapshot.ts";
