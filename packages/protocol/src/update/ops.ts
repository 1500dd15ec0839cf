import type { JsonText } from "../json/codec.ts";

/** `""` is the whole value. Any other string is one field name, taken literally. */
type FieldPath = string;
/** A list names nested fields. An empty list, `null` or no path is the whole value. */
type NestedPath = string | readonly string[] | null;

export type UpdateOp =
  | { type: "set"; path: FieldPath; value?: unknown }
  | { type: "remove"; path: FieldPath }
  | { type: "increment"; path: FieldPath; by: number | bigint }
  | { type: "decrement"; path: FieldPath; by: number | bigint }
  | { type: "merge"; path?: NestedPath; value: unknown }
  | { type: "append"; path?: NestedPath; value: unknown };

export interface UpdateOpError {
  op_index: number;
  /** The op's type, a dot and the fault, such as `increment.not_number`. */
  code: string;
  message: string;
}

/** Why an op was skipped. Returned, not thrown, because it is an expected result. */
export interface Fault {
  code: string;
  message: string;
}

/** `undefined` means that the key is missing; a stored null is the text `null`. */
export interface Change {
  before: JsonText | undefined;
  after: JsonText | undefined;
}

export interface UpdateResult extends Change {
  errors: UpdateOpError[];
}

export interface UpdateOptions {
  /** Stores what the other ops made. Otherwise one failed op stores nothing, and `after` equals `before`. */
  skipFailed: boolean;
  maxValueBytes: number;
}
