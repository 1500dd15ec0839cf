// What a worker, or a program that hosts an engine, may need beyond the package's root.

export {
  abridge,
  backendFailureAs,
  type CallAction,
  ChurnMap,
  checkName,
  checkValue,
  codeOf,
  corkedWriter,
  DEFAULT_PORT,
  DEFAULT_SILENCE_MS,
  type Deferred,
  decodeWorkerFrame,
  deferred,
  ENQUEUE_FUNCTION,
  ENVELOPE_NESTING,
  type EngineMessage,
  type ErrorBody,
  encodeFailure,
  encodeFrame,
  encodeInvocation,
  encodeResult,
  encodeValue,
  exceedsBytes,
  explain,
  forbidsRetry,
  fromErrorBody,
  ignore,
  isEngineError,
  isInt64,
  isJsonObject,
  isRefusal,
  type JobMetadata,
  type JobView,
  keepTrying,
  LIFELINE_HEADER,
  LIMITS,
  LINK_HEADER,
  MIB,
  messageOf,
  notConfigured,
  optionsCheck,
  PACKING_HEADER,
  Packer,
  parseJson,
  type RawJson,
  rawJson,
  recoveryDelayMs,
  requestedDelayMs,
  SOCKET_OPTIONS,
  settlesWithin,
  stringifyJson,
  TOKEN_PATTERN,
  type TriggerDetails,
  type TriggerTypeDetails,
  toErrorBody,
  toJsonText,
  turnedAway,
  unpack,
  watchSilence,
} from "@iii-ts/protocol";
export { covers, NameClaims, namePattern, namePatterns } from "./config/claims.ts";
export { type ConfigPath, isConfigError, underPath } from "./config/config-error.ts";
export { maxValueBytes, parseConfig } from "./config/schema.ts";
export type { FunctionRow, WorkerRow } from "./discovery/rows.ts";
export type { Backend, PlannedBackend } from "./engine/backends.ts";
export { type CallKind, CallOrder } from "./engine/call-order.ts";
export { dispatch, logVoidFailure } from "./engine/dispatch.ts";
export { Engine } from "./engine/engine.ts";
export { FunctionTable, takesJobs } from "./engine/function-table.ts";
export { Listeners } from "./engine/listeners.ts";
export { watchForProvider } from "./engine/missing.ts";
export { oncePerEngine, sharedService } from "./engine/once-per-engine.ts";
export { type Invocation, NO_TRACE, type Peer, type RunningCall, type WorkerProfile } from "./engine/peer.ts";
export { inItem, noFields, optional, parseFrame, parseRequest } from "./engine/request.ts";
export type { Service } from "./engine/services.ts";
export { ByteBudget, HEADROOM_BYTES, type Share } from "./flow/byte-budget.ts";
export { endsWithEngine } from "./guarantees.ts";
export { digest, newJobId } from "./ids.ts";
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
export { isHalfMigrated, MIGRATION_MARK, queueOf } from "./queue/transfer.ts";
export { findAdapter, registeredAdapters } from "./registry/adapters.ts";
export { findWorker, registeredWorkers } from "./registry/workers.ts";
export { keyId } from "./state/key-id.ts";
export { RESERVED_SCOPE_PREFIX } from "./state/records.ts";
export { type ScannedEntry, scanAll, scanPage } from "./state/scan.ts";
export { applyWrite, isUpdateStored, type Write } from "./state/write.ts";
export { type BackendReport, describeBackend } from "./status/backend-report.ts";
export { type EngineStatus, statusOf } from "./status/status.ts";
export { KeyedTurns } from "./timing/keyed-turns.ts";
export { Outstanding } from "./timing/outstanding.ts";
export { repeat } from "./timing/repeat.ts";
export { Turnstile } from "./timing/turnstile.ts";
export { forwardTo } from "./wrapping/members.ts";
