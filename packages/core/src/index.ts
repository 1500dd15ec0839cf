export { z } from "zod";
export { covers, NameClaims, namePattern, namePatterns } from "./config/claims.ts";
export { ConfigError, type ConfigPath, isConfigError, underPath } from "./config/config-error.ts";
export { duration, flag, integer, maxValueBytes, parseConfig, settings } from "./config/schema.ts";
export type { FunctionRow, WorkerRow } from "./discovery/rows.ts";
export {
  type AdapterResolver,
  type AdapterSelection,
  adapterSelection,
  type Backend,
  type Holding,
  type PlannedBackend,
} from "./engine/backends.ts";
export { EngineBuilder } from "./engine/builder.ts";
export type { CallKind } from "./engine/call-order.ts";
export { ENQUEUE_FUNCTION } from "./engine/dispatch.ts";
export type { CallOptions, Engine, EngineOptions, TriggerRequest } from "./engine/engine.ts";
export type { FunctionHandler } from "./engine/local-peer.ts";
export { notConfigured } from "./engine/missing.ts";
export { oncePerEngine } from "./engine/once-per-engine.ts";
export type { CallContext, Peer } from "./engine/peer.ts";
export { inItem, noFields, optional, parseRequest } from "./engine/request.ts";
export type { Trigger, TriggerEnd, TriggerType } from "./engine/trigger-table.ts";
export {
  backendFailureAs,
  isEngineError,
  isRefusal,
  notApplied,
  outcomeUnknown,
  recode,
  unsupported,
} from "./errors.ts";
export type { Allowance } from "./flow/byte-budget.ts";
export { Inflow } from "./flow/inflow.ts";
export { endsWithEngine, type Guarantees } from "./guarantees.ts";
export { digest, newJobId } from "./ids.ts";
export { DEAD_TWIN_SUFFIX, fitTo, promisedBy, type QueueBackend, requireFeature, requirePart } from "./jobs/backend.ts";
export { type Asides, SHARING_POLL_MS, unfinishedIn } from "./jobs/bindings/asides.ts";
export type { BindingPlan, Turn } from "./jobs/bindings/binding-plan.ts";
export { Bindings } from "./jobs/bindings/bindings.ts";
export { offlineRetention, parseDurableTrigger } from "./jobs/bindings/trigger-config.ts";
export type { AttemptTotals, JobProducer, JobSource } from "./jobs/directory.ts";
export { encodeHeaders, groupName, headersOf } from "./jobs/envelope.ts";
export { type InboxOverview, overview } from "./jobs/operations/overview.ts";
export { checkPolicy, DEFAULT_POLICY, type JobPolicy, policySettings } from "./jobs/policy.ts";
export { publicReceipt } from "./jobs/receipt.ts";
export { JobRunner } from "./jobs/running/runner.ts";
export {
  asideOf,
  bindingIdOf,
  functionIdOf,
  isAside,
  isEphemeral,
  originOf,
  subscriptionFor,
} from "./jobs/subscription-names.ts";
export { UNREADABLE_HEADERS, unreadable } from "./jobs/unreadable.ts";
export { type JobWait, waitForJob } from "./jobs/wait-for-job.ts";
export { encodeValue } from "./json/codec.ts";
export { type RawJson, rawJson } from "./json/raw.ts";
export { exceedsBytes, MIB } from "./limits.ts";
export { consoleLogger, type Logger, silentLogger } from "./logger.ts";
export { Backup, type BackupContents } from "./maintenance/backup.ts";
export { allowOtherData, checkPlacement, describeStray, extendBinding } from "./maintenance/placement.ts";
export type { Snapshot, TakeSnapshot } from "./maintenance/snapshot.ts";
export {
  describeHolding,
  findStrays,
  forgetCopies,
  type Home,
  homeOf,
  labelOf,
  markCopied,
  type Stray,
} from "./maintenance/strays.ts";
export * from "./maintenance/transfer.ts";
export { type Backlog, backlogOf, describeInbox, type InboxName } from "./observe/backlog.ts";
export { BUCKET_BOUNDS_MS, type Histogram } from "./observe/histogram.ts";
export type { CommitTimer } from "./observe/meters.ts";
export { logFailure, throttledWarnings, type Warn, warningsOf } from "./observe/throttled-warnings.ts";
export type * from "./observe/tracer.ts";
export * from "./protocol/index.ts";
export * from "./queue/adapter.ts";
export { bodiesToShare, LARGE_BODY_LENGTH } from "./queue/large-bodies.ts";
export { openMemoryQueue } from "./queue/memory/memory-queue.ts";
export { JobPump } from "./queue/pump/job-pump.ts";
export type * from "./queue/pump/job-store.ts";
export { liftTransport } from "./queue/transport/lift.ts";
export type { TransportMessage } from "./queue/transport/message.ts";
export type { QueueTransport } from "./queue/transport/transport.ts";
export {
  type AdapterDefinition,
  type AdapterKind,
  type Adapters,
  findAdapter,
  registerAdapter,
  registeredAdapters,
} from "./registry/adapters.ts";
export {
  findWorker,
  registeredWorkers,
  registerWorker,
  type Worker,
  type WorkerDefinition,
} from "./registry/workers.ts";
export type { Session } from "./session/session.ts";
export type { Transport } from "./session/transport.ts";
export type * from "./state/adapter.ts";
export { deriveStateAdapter, type TransactionalBackend } from "./state/derive.ts";
export { compareKeys } from "./state/key-order.ts";
export {
  type Applied,
  type ChangeObserver,
  type Draft,
  type KeyChange,
  keyId,
  type Mutation,
  type Origin,
} from "./state/pipeline/draft.ts";
export { WritePipeline } from "./state/pipeline/write-pipeline.ts";
export { addsData, RESERVED_SCOPE_PREFIX, type RecordStore, retractRecord } from "./state/records.ts";
export { type ScannedEntry, scanAll, scanPage } from "./state/scan.ts";
export { isInt64 } from "./state/update/integers.ts";
export { applyWrite, isUpdateStored, type Write } from "./state/write.ts";
export { type BackendReport, describeBackend } from "./status/backend-report.ts";
export { type EngineStatus, statusOf } from "./status/status.ts";
export { type Clock, systemClock } from "./timing/clock.ts";
export { KeyedTurns } from "./timing/keyed-turns.ts";
export { Outstanding } from "./timing/outstanding.ts";
export { ignore, keepTrying, recoveryDelayMs } from "./timing/promises.ts";
export { repeat } from "./timing/repeat.ts";
export { Turnstile } from "./timing/turnstile.ts";
export { forwardTo } from "./wrapping/members.ts";
export { wrapAdapter } from "./wrapping/wrap.ts";
