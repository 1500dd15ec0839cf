import { EngineError } from "../errors/errors.ts";
import { isJsonObject } from "../json/codec.ts";
import { findUnknownField } from "../json/fields.ts";

const VOID_FIELDS: ReadonlySet<string> = new Set(["type"]);

function faultOf(action: unknown): string | undefined {
  if (!isJsonObject(action) || (action.type !== "void" && action.type !== "enqueue"))
    return 'action: Expected { type: "void" } or { type: "enqueue", queue }.';
  if (action.type === "enqueue") {
    const taken = action.function_id !== undefined ? "function_id" : action.data !== undefined && "data";
    return taken ? `action.${taken}: A job takes its function and its data from the call. Remove this.` : undefined;
  }
  const unknown = findUnknownField(action, VOID_FIELDS);
  return unknown && `action.${unknown}: A void call takes no options. For a job, use { type: "enqueue", queue }.`;
}

/** Refuses what a call would ignore. The options of a job are the queue worker's to check. */
export function checkAction(action: unknown): void {
  const fault = faultOf(action);
  if (fault) throw new EngineError("deserialization_error", fault);
}
