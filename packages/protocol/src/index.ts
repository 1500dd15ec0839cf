// What both ends of a connection share. Importing it loads neither the engine nor zod.

export { ChurnMap } from "./collections/churn-map.ts";
export type { ErrorLink } from "./errors/error-chain.ts";
export {
  backendFailureAs,
  codeOf,
  EngineError,
  type ErrorBody,
  explain,
  fromErrorBody,
  isEngineError,
  isRefusal,
  messageOf,
  notApplied,
  outcomeUnknown,
  recode,
  toErrorBody,
  turnedAway,
  unsupported,
} from "./errors/errors.ts";
export {
  checkValue,
  ENVELOPE_NESTING,
  isJsonObject,
  type JsonObject,
  type JsonText,
  parseJson,
  stringifyJson,
} from "./json/codec.ts";
export { describeUnknown, findUnknownField, nearestName, optionsCheck } from "./json/fields.ts";
export { isPlainJson } from "./json/plain.ts";
export { type RawJson, rawJson, toJsonText, toValue } from "./json/raw.ts";
export { encodeValue } from "./json/stored-value.ts";
export { checkName, exceedsBytes, LIMITS, MIB } from "./limits/limits.ts";
export { type Clock, systemClock } from "./timing/clock.ts";
export { type Duration, EXPECTED_DURATION, LONGEST_DURATION_MS, toMilliseconds } from "./timing/duration.ts";
export { type Deferred, deferred, ignore, keepTrying, recoveryDelayMs, settlesWithin } from "./timing/promises.ts";
export { type ClockJump, PROBATION_MS } from "./timing/steady-time.ts";
export { applyUpdateOps } from "./update/apply.ts";
export { isInt64 } from "./update/integers.ts";
export type { Change, UpdateOp, UpdateOpError, UpdateOptions, UpdateResult } from "./update/ops.ts";
export { checkAction } from "./wire/action.ts";
export { CHANNEL_KEY_HEADER, CHANNEL_PATH, type ChannelRef, CREATE_CHANNEL_FUNCTION } from "./wire/channels.ts";
export { corkedWriter } from "./wire/corked-writer.ts";
export { parseEngineUrls } from "./wire/engine-urls.ts";
export {
  abridge,
  type DecodedFrame,
  decodeFrame,
  decodeWorkerFrame,
  encodeFailure,
  encodeFrame,
  encodeInvocation,
  encodeResult,
} from "./wire/frames.ts";
export {
  forbidsRetry,
  noRetryMessage,
  requestedDelayMs,
  requestedSnoozeMs,
  retryAfterMessage,
  signalledDelayMs,
  snoozeMessage,
} from "./wire/job-signals.ts";
export type { AttemptView, JobStatus, JobView } from "./wire/job-view.ts";
export {
  type CallAction,
  DEFAULT_PORT,
  DEFAULT_SILENCE_MS,
  type EngineMessage,
  type FunctionDetails,
  HANDOVER_HEADER,
  type InvokeFunction,
  type JobMetadata,
  type JobOptions,
  type JobSettings,
  LIFELINE_HEADER,
  LINK_HEADER,
  type TakenUp,
  type TraceContext,
  type TriggerDetails,
  type TriggerRegistrationResult,
  type TriggerTypeDetails,
  type WorkerMessage,
} from "./wire/messages.ts";
export { PACKING_HEADER, Packer, unpack } from "./wire/packing.ts";
export { SOCKET_OPTIONS, TOKEN_PATTERN, watchSilence } from "./wire/socket-rules.ts";
export { CANNOT_ENQUEUE, ENQUEUE_FUNCTION, notConfigured, STANDARD_WORKERS } from "./wire/standard-names.ts";
export { JOB_LEFT, termsOf, ticketPrefix } from "./wire/tickets.ts";
export * from "./workflows/journal.ts";
export * from "./workflows/run-view.ts";
export * from "./workflows/wording.ts";
