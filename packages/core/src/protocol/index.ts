// What a client needs. Importing it loads neither the engine nor zod.

export { ChurnMap } from "../churn-map.ts";
export type { ErrorLink } from "../error-chain.ts";
export { codeOf, EngineError, type ErrorBody, explain, fromErrorBody, messageOf, toErrorBody } from "../errors.ts";
export { optionsCheck } from "../fields.ts";
export { checkValue, isJsonObject, type JsonObject, type JsonText, parseJson, stringifyJson } from "../json/codec.ts";
export { checkName, LIMITS } from "../limits.ts";
export { applyUpdateOps } from "../state/update/apply.ts";
export type { UpdateOp, UpdateOpError } from "../state/update/ops.ts";
export { type Deferred, deferred, settlesWithin } from "../timing/promises.ts";
export { checkAction } from "./action.ts";
export { corkedWriter } from "./corked-writer.ts";
export {
  type DecodedFrame,
  decodeFrame,
  encodeFailure,
  encodeFrame,
  encodeInvocation,
  encodeResult,
} from "./frames.ts";
export { noRetryMessage, retryAfterMessage } from "./job-signals.ts";
export type { JobView } from "./job-view.ts";
export * from "./messages.ts";
export { PACKING_HEADER, Packer, unpack } from "./packing.ts";
export { SOCKET_OPTIONS, TOKEN_PATTERN, watchSilence } from "./socket-rules.ts";
