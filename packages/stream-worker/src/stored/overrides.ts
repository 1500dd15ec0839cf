import { EngineError } from "@iii-ts/core";
import { codeOf, isJsonObject, stringifyJson } from "@iii-ts/core/protocol";
import type { Address, Change } from "../events.ts";
import { howToForget } from "../handlers.ts";
import type { Operation } from "../requests.ts";

/** A rejection handler for a call to an override. */
export function explainAbsence(functionId: string): (error: unknown) => never {
  return (error) => {
    if (codeOf(error) !== "function_not_found") throw error;
    throw new EngineError("function_not_found", `The stream's override is offline. ${howToForget(functionId)}`);
  };
}

/** What an override's result says has changed. */
export function changeIn(result: unknown, operation: Operation, address: Address): Change | undefined {
  if (operation !== "set" && operation !== "update" && operation !== "delete") return undefined;
  const fields = operation === "delete" ? (result ?? {}) : result;
  if (!isJsonObject(fields) || (operation !== "delete" && fields.new_value === undefined)) {
    throw new EngineError(
      "JSON_ERROR",
      `The override of stream::${operation} ran, but nobody was told of the change. It must return { old_value${operation === "delete" ? "" : ", new_value"} }.`,
    );
  }
  const { old_value = null, new_value } = fields;
  if (operation === "delete")
    return old_value === null ? undefined : { ...address, type: "delete", data: stringifyJson(old_value) };
  return { ...address, type: old_value === null ? "create" : "update", data: stringifyJson(new_value) };
}
