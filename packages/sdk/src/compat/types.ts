import type { TriggerDetails } from "@iii-ts/protocol";
import type { RegisterFunctionOptions, RegisterTriggerTypeInput } from "../registrations/types.ts";

export type JsonValue = string | number | boolean | null | JsonValue[] | { [name: string]: JsonValue };

// Rows of the discovery functions, under the names that iii-sdk 0.11 gives them.

export type FunctionInfo = RegisterFunctionOptions & { function_id: string };
export type TriggerInfo = TriggerDetails;
export type TriggerTypeInfo = RegisterTriggerTypeInput;

export interface WorkerInfo {
  id: string;
  name?: string;
  status: string;
  runtime?: string;
  version?: string;
  os?: string;
  isolation?: string | null;
  ip_address?: string;
  connected_at_ms: number;
  active_invocations: number;
  function_count: number;
  functions: string[];
}
