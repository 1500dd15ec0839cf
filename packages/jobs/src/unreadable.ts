import { EngineError, type JsonText } from "@iii-ts/core";
import { isPlainJson, messageOf, parseJson } from "@iii-ts/core/protocol";

/** For a stored job that damage, or another program, has left in a state that no retry can mend. */
export function unreadable(part: string, cause: unknown): EngineError {
  return new EngineError(
    "UNREADABLE_JOB",
    `The job's stored ${part} cannot be read: ${messageOf(cause)}. Discard the job, and enqueue it again.`,
  );
}

/** A payload goes into its frame as text, so one that is not JSON would spoil the frame, or pass for other fields. */
export function checkPayload(body: JsonText): void {
  try {
    if (!isPlainJson(body)) JSON.parse(body);
  } catch (error) {
    throw unreadable("payload", error);
  }
}

/** For showing stored text: its value, or else the text itself. */
export function valueOrText(text: string): unknown {
  try {
    return parseJson(text);
  } catch {
    return text;
  }
}
