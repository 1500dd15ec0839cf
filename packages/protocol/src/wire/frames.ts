import { EngineError, type ErrorBody, messageOf } from "../errors/errors.ts";
import { isJsonObject, type JsonObject, refineJson, stringifyJson } from "../json/codec.ts";
import { refusalOfDense } from "../json/density.ts";
import { isPlainJson, LONGEST_PLAIN } from "../json/plain.ts";
import { rawJson, toJsonText } from "../json/raw.ts";
import { exceedsBytes, LIMITS } from "../limits/limits.ts";
import type { EngineMessage, InvokeFunction, TraceContext, WorkerMessage } from "./messages.ts";

/** With a `problem`, `fields` serves only to tell which call has to fail. */
export interface DecodedFrame {
  fields: JsonObject;
  problem?: unknown;
}

export function messageTooLarge(bytes: number): EngineError {
  return new EngineError(
    "MESSAGE_TOO_LARGE",
    `The message is ${bytes} bytes and the limit is ${LIMITS.messageBytes}. Send the data in parts, or send a reference to it.`,
  );
}

function withinLimit(frame: string): string {
  if (exceedsBytes(frame, LIMITS.messageBytes)) throw messageTooLarge(Buffer.byteLength(frame));
  return frame;
}

/** Finds the call behind a frame that is not JSON, such as one with Python's bare `NaN`, so that it fails at once. */
function salvage(text: string): JsonObject {
  return {
    type: /"type"\s*:\s*"(invokefunction|invocationresult)"/.exec(text)?.[1],
    invocation_id: /"invocation_id"\s*:\s*"([\w-]{1,64})"/.exec(text)?.[1],
    error: /"error"\s*:\s*[{"]/.test(text),
  };
}

/** Never throws. */
export function decodeFrame(text: string): DecodedFrame {
  let rough: unknown;
  try {
    rough = JSON.parse(text);
    if (!isJsonObject(rough)) throw new Error("it is not an object");
  } catch (error) {
    const problem = new EngineError("deserialization_error", `The message is not valid JSON: ${messageOf(error)}`);
    return { fields: salvage(text), problem };
  }
  try {
    return { fields: refineJson(rough, withinLimit(text)) as JsonObject };
  } catch (problem) {
    return { fields: rough, problem };
  }
}

const NAME = String.raw`"([\w:./-]+)"`;
/** What `encodeInvocation` writes before the payload of most calls. */
const USUAL_CALL = new RegExp(
  String.raw`^\{"type":"invokefunction","invocation_id":${NAME},"function_id":${NAME}(?:,"action":\{"type":"enqueue","queue":${NAME}\})?,"data":`,
);

/** Whoever keeps a part of a text keeps the whole, unless the part is copied. */
function copyOf(part = ""): string {
  return ` ${part}`.slice(1);
}

function recogniseCall(text: string): JsonObject | undefined {
  const head = text.length <= LONGEST_PLAIN && text.endsWith("}") && USUAL_CALL.exec(text);
  const payload = head && copyOf(text.slice(head[0].length, -1));
  if (!head || !payload || !isPlainJson(payload)) return undefined;
  return {
    type: "invokefunction",
    invocation_id: copyOf(head[1]),
    function_id: copyOf(head[2]),
    action: head[3] && { type: "enqueue", queue: copyOf(head[3]) },
    data: rawJson(payload),
  };
}

/** As `decodeFrame`, for the engine, which no one message may run out of memory. A call's `data` may be `RawJson`. */
export function decodeWorkerFrame(text: string): DecodedFrame {
  const fields = recogniseCall(text);
  if (fields) return { fields };
  const problem = refusalOfDense(text);
  return problem ? { fields: salvage(text), problem } : decodeFrame(text);
}

/** Throws `MESSAGE_TOO_LARGE`, as do the encoders below. */
export function encodeFrame(message: EngineMessage | WorkerMessage): string {
  return withinLimit(stringifyJson(message));
}

const NEEDS_NO_ESCAPES = /^[\w:.-]*$/;

/** `label` is the comma, the quoted name and the colon. */
function field(label: string, value: unknown): string {
  if (value === undefined) return "";
  return typeof value === "string" && NEEDS_NO_ESCAPES.test(value) ? `${label}"${value}"` : label + toJsonText(value);
}

/** `data` and `metadata` may be `RawJson`. */
export function encodeInvocation(call: Omit<InvokeFunction, "type">, context: TraceContext = call): string {
  const target =
    field(',"invocation_id":', call.invocation_id) +
    field(',"function_id":', call.function_id) +
    field(',"ticket":', call.ticket);
  const trace =
    field(',"traceparent":', context.traceparent) +
    field(',"tracestate":', context.tracestate) +
    field(',"baggage":', context.baggage);
  const content =
    field(',"action":', call.action) + field(',"metadata":', call.metadata) + field(',"data":', call.data);
  return withinLimit(`{"type":"invokefunction"${target}${trace}${content}}`);
}

function encodeReply(invocationId: string, functionId: string | undefined, content: string): string {
  const target = field(',"invocation_id":', invocationId) + field(',"function_id":', functionId);
  return withinLimit(`{"type":"invocationresult"${target}${content}}`);
}

/** `result` may be `RawJson`. `undefined` sends no result at all, which clients tell from `null`. */
export function encodeResult(invocationId: string, functionId: string | undefined, result: unknown): string {
  return encodeReply(invocationId, functionId, field(',"result":', result));
}

/** Always fits in a message. `hasReturned` says that the handler succeeded, and only its result failed. */
export function encodeFailure(
  invocationId: string,
  functionId: string | undefined,
  error: ErrorBody,
  hasReturned = false,
): string {
  return encodeReply(
    invocationId,
    functionId,
    field(',"error":', abridge(error)) + (hasReturned ? ',"returned":true' : ""),
  );
}

const LONGEST_ERROR_TEXT = 16_384;

export function abridge({ code, message, stacktrace, reason, chain }: ErrorBody): ErrorBody {
  const cut = (text: string): string =>
    text.length > LONGEST_ERROR_TEXT ? `${text.slice(0, LONGEST_ERROR_TEXT)}…` : text;
  return {
    code: cut(code),
    message: cut(message),
    stacktrace: stacktrace && cut(stacktrace),
    reason: reason && cut(reason),
    chain,
  };
}
