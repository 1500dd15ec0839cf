// What a worker, or a program that hosts an engine, may need beyond the package's root.

export type { Backend, PlannedBackend } from "./adapters/kinds.ts";
export { isHalfMigrated, MIGRATION_MARK, queueOf } from "./adapters/migration-mark.ts";
export { type CallKind, CallOrder } from "./calls/call-order.ts";
export { FunctionTable, takesJobs } from "./calls/function-table.ts";
export { type Invocation, NO_TRACE, type Peer, type RunningCall, type WorkerProfile } from "./calls/peer.ts";
export { inItem, noFields, optional, parseFrame, parseRequest } from "./calls/request.ts";
export { covers, NameClaims, namePattern, namePatterns } from "./config/claims.ts";
export { type ConfigPath, isConfigError, underPath } from "./config/config-error.ts";
export { maxValueBytes, parseConfig } from "./config/schema.ts";
export { type Inventory, inventoryOf, withoutBuiltIns } from "./discovery/inventory.ts";
export { type DeploymentStatus, loadsOf, OTHER_ENGINES, type OtherEngines } from "./discovery/other-engines.ts";
export type { FunctionRow, TriggerRow, WorkerRow } from "./discovery/rows.ts";
export { findAdapter, registeredAdapters } from "./engine/adapter-registry.ts";
export { CALL_ROUTER, type CallRouter, peerElsewhere } from "./engine/call-router.ts";
export { dispatch, invokeOn, logVoidFailure } from "./engine/dispatch.ts";
export { JOB_KEEPER, type JobKeeper, type JobOffer, LEFT_BY_WORKER } from "./engine/job-keeper.ts";
export { functionNotFound, watchForProvider } from "./engine/missing.ts";
export { oncePerEngine, sharedService } from "./engine/once-per-engine.ts";
export type { Service } from "./engine/services.ts";
export { findWorker, registeredWorkers } from "./engine/worker-registry.ts";
export { ByteBudget, HEADROOM_BYTES, type Share } from "./flow/byte-budget.ts";
export { Listeners } from "./flow/listeners.ts";
export { BUCKET_BOUNDS_MS, Histogram } from "./observe/histogram.ts";
export { CommitTimer } from "./observe/meters.ts";
export { logFailure, throttledWarnings, type Warn, warningsOf } from "./observe/throttled-warnings.ts";
export type { Span, WorkerSpan, WorkerSpans } from "./observe/tracer.ts";
export { receiptOf } from "./queue/adapter.ts";
export {
  DEAD_TWIN_SUFFIX,
  fitTo,
  honours,
  promisedBy,
  type QueueBackend,
  requireFeature,
  requirePart,
} from "./queue/features.ts";
export { digest, newJobId } from "./queue/ids.ts";
export { keyId } from "./state/key-id.ts";
export { RESERVED_SCOPE_PREFIX } from "./state/records.ts";
export { type ScannedEntry, scanAll, scanPage } from "./state/scan.ts";
export { applyWrite, isUpdateStored, type Write } from "./state/write.ts";
export { type BackendReport, describeBackend } from "./status/backend-report.ts";
export { type EngineRow, engineRowOf } from "./status/engine-row.ts";
export { type EngineStatus, statusOf } from "./status/status.ts";
export { endsWithEngine } from "./storage/guarantees.ts";
export { KeyedTurns } from "./timing/keyed-turns.ts";
export { Outstanding } from "./timing/outstanding.ts";
export { repeat } from "./timing/repeat.ts";
export { Turnstile } from "./timing/turnstile.ts";
export { forwardTo } from "./wrapping/members.ts";
