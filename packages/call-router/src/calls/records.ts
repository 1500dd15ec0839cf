import type { TraceContext } from "@iii-ts/core";
import { type ErrorBody, type JsonText, toJsonText } from "@iii-ts/core/protocol";
import type { Peer } from "@iii-ts/core/worker";

/** The unit separator, which valid JSON never holds unescaped. */
const SEPARATOR = "\x1f";

/** What the engine that makes calls says. A call is followed by its payload and its metadata. */
export type Request =
  | [type: "call", id: number, functionId: string, isVoid: boolean, trace: TraceContext]
  | [type: "cancel", id: number, reason: ErrorBody]
  /** Asks for a `current`, which comes after all the changes of functions so far. */
  | [type: "sync", number: number];

/** What the engine that runs them says. A result is followed by its value. */
export type Report =
  | [type: "functions", added: string[], removed: string[]]
  | [type: "current", number: number]
  /** The function's worker is behind with reading, or has caught up. */
  | [type: "congested", functionId: string, isCongested: boolean]
  /** It did not run the call, and never will. */
  | [type: "refused", id: number]
  /** Every call up to this one that was not refused has gone to a worker. */
  | [type: "taken", id: number]
  | [type: "result", id: number]
  /** `hasReturned` says that the handler succeeded, and only its result failed. */
  | [type: "failed", id: number, error: ErrorBody, workerStatus: Peer["status"], hasReturned: boolean]
  /** It is shutting down. It still runs the calls that arrive. */
  | [type: "draining"]
  /** Its last record. The calls that it has not taken did not run. */
  | [type: "goodbye"];

/** What `Broadcasts` says. A number above 0 asks for a `heard`. A broadcast is followed by its texts. */
export type Notice =
  | [type: "listening", number: number, added: string[], removed: string[]]
  | [type: "broadcast", number: number, channel: string]
  | [type: "heard", number: number, problem: string | null];

/** `values` may be `RawJson`. `undefined` stays apart from `null`. */
export function encodeRecord(head: Request | Report | Notice, ...values: unknown[]): string {
  let record = JSON.stringify(head);
  for (const value of values) record += SEPARATOR + (value === undefined ? "" : toJsonText(value));
  return record;
}

/** A value that was `undefined` is the empty text. */
export function decodeRecord(record: string): [head: Request | Report | Notice, values: JsonText[]] {
  const values = record.split(SEPARATOR);
  return [JSON.parse(values.shift() as string), values];
}
