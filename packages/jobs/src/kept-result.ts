import { EngineError, type Job, type JsonText } from "@iii-ts/core";
import {
  abridge,
  checkValue,
  type ErrorBody,
  exceedsBytes,
  LIMITS,
  MIB,
  toErrorBody,
  toJsonText,
} from "@iii-ts/core/protocol";

/** In place of a result that could not be kept, an object with this one field is stored. */
const ERROR_FIELD = "__iii__/result_error";
/** For the rest of a job's view, such as its progress and its latest error. */
const VIEW_BYTES = MIB / 4;

/** What a call gives when its handler returned, and so did its work, but the value could not travel. */
class LostResult extends Error {}

/** A handler that returned has done its work, so its job must not run again. */
export function onLostResult(cause: unknown): LostResult {
  return new LostResult("The result was lost.", { cause });
}

/** The text to keep for a job's result. Never throws: for one that cannot be kept, it is the reason. */
export function encodeKept(result: unknown, { body }: Job): JsonText {
  try {
    if (result instanceof LostResult) throw result.cause;
    checkValue(result);
    const text = toJsonText(result);
    if (!exceedsBytes(text, LIMITS.messageBytes - VIEW_BYTES - Buffer.byteLength(body))) return text;
    const message = `The result and the payload do not fit in one message of ${LIMITS.messageBytes} bytes. Store the result elsewhere, and return a reference.`;
    throw new EngineError("MESSAGE_TOO_LARGE", message);
  } catch (error) {
    const { code, message } = abridge(toErrorBody(error));
    const body: ErrorBody = { code, message: `The job is done, but its result was not kept. ${message}` };
    return JSON.stringify({ [ERROR_FIELD]: body });
  }
}

/** Why there is no result, if `kept` says so. */
export function errorInKept(kept: unknown): ErrorBody | undefined {
  return (kept as { [ERROR_FIELD]?: ErrorBody } | null | undefined)?.[ERROR_FIELD];
}
