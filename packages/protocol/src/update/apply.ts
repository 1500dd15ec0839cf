import { isJsonObject, type JsonObject, type JsonText, parseJson, stringifyJson } from "../json/codec.ts";
import { encodeValue } from "../json/stored-value.ts";
import { checkMergeValue, checkPath } from "./checks.ts";
import { addExactly } from "./integers.ts";
import type { Fault, UpdateOp, UpdateOpError, UpdateOptions, UpdateResult } from "./ops.ts";

/** The value under change. A missing key starts as `{}`, and is fresh until an op succeeds. */
interface Target {
  root: unknown;
  isFresh: boolean;
}

/** One place in the value. `value` is `undefined` where there is nothing yet. */
interface Slot {
  value: unknown;
  write(value: unknown): void;
}

function namesOf(path: UpdateOp["path"]): readonly string[] {
  return typeof path === "string" ? (path === "" ? [] : [path]) : (path ?? []);
}

function ownField(parent: unknown, name: string): unknown {
  return isJsonObject(parent) && Object.hasOwn(parent, name) ? parent[name] : undefined;
}

/** Makes an object of everything along the path that is not one. */
function objectAt(target: Target, names: readonly string[]): JsonObject {
  let object = isJsonObject(target.root) ? target.root : {};
  target.root = object;
  for (const name of names) {
    const child = ownField(object, name);
    const next = isJsonObject(child) ? child : {};
    object[name] = next;
    object = next;
  }
  return object;
}

function slotAt(target: Target, names: readonly string[]): Slot {
  const last = names.at(-1);
  return {
    value: target.isFresh ? undefined : names.reduce(ownField, target.root),
    write(value) {
      if (last === undefined) target.root = value;
      else objectAt(target, names.slice(0, -1))[last] = value;
    },
  };
}

/** Later ops change the value in place, and the caller may apply the same ops again after a conflict. */
function copyOf(value: unknown): unknown {
  return typeof value === "object" ? parseJson(stringifyJson(value)) : (value ?? null);
}

function merge(target: Target, names: readonly string[], value: unknown): Fault | undefined {
  const fault = checkMergeValue(value);
  if (!fault && (names.length > 0 || isJsonObject(target.root))) Object.assign(objectAt(target, names), copyOf(value));
  return fault;
}

function add({ value = 0, write }: Slot, step: number | bigint): Fault | undefined {
  if (typeof value !== "number" && typeof value !== "bigint") {
    return { code: "not_number", message: "The target is not a number. Set it to one first." };
  }
  const sum = addExactly(value, step);
  if (sum === undefined) return { code: "not_number", message: "The result does not fit in 64 bits." };
  write(sum);
  return undefined;
}

function append({ value, write }: Slot, item: unknown, isNested: boolean): Fault | undefined {
  if (Array.isArray(value)) value.push(item);
  else if (value === undefined && isNested) write([item]);
  else if (value === undefined || value === null) write(typeof item === "string" ? item : [item]);
  else if (typeof value === "string" && typeof item === "string") write(value + item);
  else return { code: "type_mismatch", message: "Only an array takes any value, and only a string extends a string." };
  return undefined;
}

/** Changes nothing when it returns a fault. */
function applyOp(target: Target, op: UpdateOp): Fault | undefined {
  const names = namesOf(op.path);
  const pathFault = checkPath(names);
  if (pathFault) return pathFault;
  if (op.type === "merge") return merge(target, names, op.value);
  if (names.length > 0 && !isJsonObject(target.root)) {
    return {
      code: "target_not_object",
      message: 'The stored value has no fields. Use the path "" to change all of it.',
    };
  }
  const slot = slotAt(target, names);
  switch (op.type) {
    case "set":
      slot.write(copyOf(op.value));
      return undefined;
    case "remove":
      if (names.length === 0) slot.write(null);
      else delete objectAt(target, [])[op.path];
      return undefined;
    case "increment":
      return add(slot, op.by);
    case "decrement":
      return add(slot, -op.by);
    case "append":
      return append(slot, copyOf(op.value), names.length > 1);
  }
}

/**
 * The result of `state::update` on the text `before`. An adapter stores `after` unless it is `undefined`.
 * Throws, with nothing to store, if the result is over a limit.
 */
export function applyUpdateOps(
  before: JsonText | undefined,
  ops: readonly UpdateOp[],
  { skipFailed, maxValueBytes }: UpdateOptions,
): UpdateResult {
  const target: Target = { root: before === undefined ? {} : parseJson(before), isFresh: before === undefined };
  const errors: UpdateOpError[] = [];
  ops.forEach((op, index) => {
    const fault = applyOp(target, op);
    if (fault) errors.push({ op_index: index, code: `${op.type}.${fault.code}`, message: fault.message });
    else target.isFresh = false;
  });
  const after = errors.length > 0 && !skipFailed ? before : encodeValue(target.root, maxValueBytes);
  return { before, after, errors };
}
